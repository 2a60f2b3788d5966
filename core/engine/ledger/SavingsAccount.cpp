#include "core/engine/ledger/SavingsAccount.h"

#include "core/domain/Text.h"
#include "core/engine/ledger/Book.h"
#include "core/engine/ledger/Office.h"

namespace redrive::engine {

namespace {

JsonObject describeAccountStatus(bool approved, bool active) {
    JsonObject status = active     ? enumValue(300, "savingsAccountStatusType.active", "Active")
                        : approved ? enumValue(200, "savingsAccountStatusType.approved", "Approved")
                                   : enumValue(100, "savingsAccountStatusType.submitted.and.pending.approval",
                                               "Submitted and pending approval");
    return status.add("submittedAndPendingApproval", !approved)
        .add("approved", approved && !active)
        .add("active", active);
}

JsonObject describeAccount(sql::Rows& row) {
    const qint64 id = row.integer();
    JsonObject account = JsonObject().add("id", id).add("accountNo", accountNumber(id));
    account.addPresent("externalId", row.text()).add("clientId", row.integer()).add("clientName", row.text());
    account.add("savingsProductId", row.integer()).add("savingsProductName", row.text());
    const JsonObject currency = describeCurrency(row.text());
    const QDate submitted = row.date();
    const std::optional<JsonArray> approved = optionalDate(row.date());
    const std::optional<JsonArray> activated = optionalDate(row.date());
    const RawJson balance = exactNumber(row.amount());
    return account.add("status", describeAccountStatus(approved.has_value(), activated.has_value()))
        .add("timeline", JsonObject()
                             .add("submittedOnDate", dateArray(submitted))
                             .addPresent("approvedOnDate", approved)
                             .addPresent("activatedOnDate", activated))
        .add("currency", currency)
        .add("summary",
             JsonObject().add("currency", currency).add("accountBalance", balance).add("availableBalance", balance));
}

JsonObject describeTransaction(sql::Rows& row) {
    JsonObject transaction;
    transaction.add("id", row.integer()).add("accountId", row.integer());
    const bool adds = row.as<Posting>() == Posting::Deposit;
    JsonObject type = adds ? enumValue(1, "savingsAccountTransactionType.deposit", "Deposit")
                           : enumValue(2, "savingsAccountTransactionType.withdrawal", "Withdrawal");
    transaction.add("transactionType", type.add("deposit", adds).add("withdrawal", !adds));
    transaction.add("date", dateArray(row.date())).add("amount", exactNumber(row.amount()));
    return transaction.add("runningBalance", exactNumber(row.amount())).add("reversed", false);
}

} // namespace

Outcome<SavingsAccount> findAccount(sql::Database& database, qint64 id, const QString& field) {
    sql::Rows row = database.select(
        QStringLiteral("SELECT a.client_id, p.currency, a.submitted_on, a.approved_on, a.activated_on FROM "
                       "savings_accounts a JOIN savings_products p ON p.id = a.product_id WHERE a.id = ?"),
        id);
    if (!row.next())
        return refuse(ApiError::notFound(unknownAccount(id, field)));
    return SavingsAccount{id, row.integer(), row.text(), row.date(), row.date(), row.date()};
}

ApiProblem unknownAccount(qint64 id, const QString& field) {
    return unknownId("error.msg.saving.account.id.invalid", Text::tr("savings account"), id, field);
}

Listing accountListing() {
    return {
        "a.id, a.external_id, a.client_id, c.display_name, p.id, p.name, p.currency, a.submitted_on, a.approved_on, "
        "a.activated_on, a.balance",
        "savings_accounts a", "JOIN clients c ON c.id = a.client_id JOIN savings_products p ON p.id = a.product_id",
        "a.id", describeAccount};
}

Listing transactionListing(qint64 accountId) {
    return Listing("id, account_id, type, date, amount, running_balance", "savings_transactions", {}, "id DESC",
                   describeTransaction)
        // Naming each volume lets the query use the index's second column.
        .where("id / 65536 IN (WITH RECURSIVE volumes (number) AS (SELECT max(id) / 65536 FROM savings_transactions "
               "UNION ALL SELECT number - 1 FROM volumes WHERE number > 0) SELECT number FROM volumes)")
        .where("account_id = ?", accountId);
}

JsonObject describeCurrency(const QString& code) {
    return JsonObject().add("code", code).add("decimalPlaces", Amount::Decimals).add("displayLabel", code);
}

} // namespace redrive::engine
