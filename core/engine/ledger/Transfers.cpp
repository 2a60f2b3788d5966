#include "core/engine/ledger/Transfers.h"

#include "core/domain/Text.h"
#include "core/engine/ledger/Book.h"
#include "core/engine/ledger/Office.h"

namespace redrive::engine {

namespace {

constexpr int SavingsAccountType = 2;

struct SideFields {
    const char* office;
    const char* client;
    const char* type;
    const char* account;
};

/// Problems with the fields themselves go to `fields`, and count first.
Outcome<SavingsAccount> readSide(sql::Database& database, Fields& fields, const SideFields& names) {
    const qint64 officeId = fields.id(names.office);
    const qint64 clientId = fields.id(names.client);
    if (const qint64 type = fields.id(names.type); type > 0 && type != SavingsAccountType)
        fields.reject(names.type, "is.not.one.of.expected.enumerations",
                      Text::tr("%1 must be 2: the ledger has only savings accounts.").arg(names.type));
    Outcome<SavingsAccount> account = findAccount(database, fields.id(names.account), names.account);
    if (account && clientId > 0 && account->clientId != clientId)
        fields.reject(names.client, "does.not.own.account",
                      Text::tr("Account %1 does not belong to client %2.").arg(account->id).arg(clientId),
                      {QString::number(clientId)});
    return requireOffice(officeId, names.office).and_then([&] { return account; });
}

void describeSide(JsonObject& transfer, const QByteArray& side, sql::Rows& row) {
    const qint64 accountId = row.integer();
    transfer.add(side + "Office", JsonObject().add("id", OfficeId).add("name", OfficeName));
    transfer.add(side + "Client", JsonObject().add("id", row.integer()).add("displayName", row.text()));
    transfer.add(side + "AccountType", enumValue(SavingsAccountType, "accountType.savings", "Savings Account"));
    transfer.add(side + "Account", JsonObject().add("id", accountId).add("accountNo", accountNumber(accountId)));
}

JsonObject describeTransfer(sql::Rows& row) {
    JsonObject transfer;
    transfer.add("id", row.integer()).add("reversed", false).add("currency", describeCurrency(row.text()));
    transfer.add("transferAmount", exactNumber(row.amount())).add("transferDate", dateArray(row.date()));
    transfer.add("transferDescription", row.text());
    describeSides(transfer, row);
    return transfer;
}

} // namespace

Outcome<TransferSides> readTransferSides(Execution& execution, Fields& fields) {
    sql::Database& database = execution.database();
    const auto from = readSide(database, fields, {"fromOfficeId", "fromClientId", "fromAccountType", "fromAccountId"});
    const auto to = readSide(database, fields, {"toOfficeId", "toClientId", "toAccountType", "toAccountId"});
    if (from)
        execution.subject = {.clientId = from->clientId, .savingsId = from->id, .currency = from->currency};
    if (from && to && from->id == to->id)
        fields.reject("toAccountId", "same.as.source", Text::tr("An account cannot transfer to itself."));
    if (const Outcome<> valid = fields.verdict(); !valid)
        return refuse(valid.error());
    if (!from || !to)
        return refuse(from ? to.error() : from.error());
    return requireSameCurrency(from->currency, to->currency).transform([&] { return TransferSides{*from, *to}; });
}

Outcome<JsonObject> createTransfer(Execution& execution) {
    Fields fields(execution.body, "accounttransfer");
    const Movement movement{fields.date("transferDate", Fields::Need::Required), fields.amount("transferAmount"),
                            "transferDate", "transferAmount"};
    const QString description = fields.text("transferDescription", 200, Fields::Need::Required);
    return readTransferSides(execution, fields).and_then([&](const TransferSides& sides) {
        Book book(execution.database(), execution.scope.businessDate(), {sides.from.id, sides.to.id});
        return book.transfer(sides.from.id, sides.to.id, movement, description).transform([&]() -> JsonObject {
            book.write();
            execution.made.resourceId = execution.database().integer("SELECT max(id) FROM account_transfers");
            return JsonObject().add("savingsId", sides.from.id).add("resourceId", execution.made.resourceId);
        });
    });
}

QString sideJoins(const QString& table) {
    return QString("JOIN savings_accounts fa ON fa.id = %1.from_account_id JOIN clients fc ON fc.id = fa.client_id "
                   "JOIN savings_accounts ta ON ta.id = %1.to_account_id JOIN clients tc ON tc.id = ta.client_id")
        .arg(table);
}

void describeSides(JsonObject& json, sql::Rows& row) {
    describeSide(json, "from", row);
    describeSide(json, "to", row);
}

Listing transferListing() {
    return {QString("t.id, p.currency, t.amount, t.date, t.description, ") + SideColumns, "account_transfers t",
            sideJoins("t") + " JOIN savings_products p ON p.id = fa.product_id", "t.id", describeTransfer};
}

} // namespace redrive::engine
