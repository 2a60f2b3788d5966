#include "core/engine/ledger/Transfers.h"

#include "core/domain/Text.h"
#include "core/engine/ledger/Office.h"
#include "core/engine/ledger/SavingsAccount.h"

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
    describeSide(transfer, "from", row);
    describeSide(transfer, "to", row);
    return transfer;
}

} // namespace

Outcome<JsonObject> createTransfer(Execution& execution) {
    sql::Database& database = execution.database();
    Fields fields(execution.body, "accounttransfer");
    const auto from = readSide(database, fields, {"fromOfficeId", "fromClientId", "fromAccountType", "fromAccountId"});
    const auto to = readSide(database, fields, {"toOfficeId", "toClientId", "toAccountType", "toAccountId"});
    Posting posting{Posting::Type::Withdrawal, fields.date("transferDate", Fields::Need::Required),
                    fields.amount("transferAmount"), "transferDate", "transferAmount"};
    const QString description = fields.text("transferDescription", 200, Fields::Need::Required);
    if (from)
        execution.subject = {.clientId = from->clientId, .savingsId = from->id, .currency = from->currency};
    if (from && to && from->id == to->id)
        fields.reject("toAccountId", "same.as.source", Text::tr("An account cannot transfer to itself."));
    if (const Outcome<> valid = fields.verdict(); !valid)
        return refuse(valid.error());
    if (!from || !to)
        return refuse(from ? to.error() : from.error());
    if (from->currency != to->currency)
        return refuse(ApiError::domainRule(
            {"error.msg.accounttransfer.different.currencies",
             Text::tr("The accounts hold different currencies, %1 and %2.").arg(from->currency, to->currency),
             "toAccountId",
             {from->currency, to->currency}}));

    return post(execution.scope, *from, posting)
        .and_then([&](qint64) {
            posting.type = Posting::Type::Deposit;
            return post(execution.scope, *to, posting);
        })
        .map([&](qint64) -> JsonObject {
            execution.made.resourceId =
                database.insert("INSERT INTO account_transfers (from_account_id, to_account_id, date, amount, "
                                "description) VALUES (?, ?, ?, ?, ?)",
                                from->id, to->id, posting.date, posting.amount, description);
            return JsonObject().add("savingsId", from->id).add("resourceId", execution.made.resourceId);
        });
}

Listing transferListing() {
    return {"t.id, p.currency, t.amount, t.date, t.description, fa.id, fc.id, fc.display_name, ta.id, tc.id, "
            "tc.display_name",
            "account_transfers t",
            "JOIN savings_accounts fa ON fa.id = t.from_account_id JOIN clients fc ON fc.id = fa.client_id "
            "JOIN savings_accounts ta ON ta.id = t.to_account_id JOIN clients tc ON tc.id = ta.client_id "
            "JOIN savings_products p ON p.id = fa.product_id",
            "t.id", describeTransfer};
}

} // namespace redrive::engine
