#include "core/engine/ledger/SavingsAccount.h"

#include "core/domain/Text.h"
#include "core/engine/ledger/Office.h"

namespace redrive::engine {

namespace {

Outcome<Amount> balanceAfter(const SavingsAccount& account, const Posting& posting, QDate businessDate) {
    const auto code = [](const char* rule) { return QString("error.msg.savingsaccount.transaction.") + rule; };
    const auto invalid = [](const ApiProblem& problem) { return refuse(ApiError::validation({problem})); };
    const QString number = QString::number(account.id);
    if (!account.activatedOn.isValid())
        return invalid(
            {code("account.is.not.active"), Text::tr("Account %1 is not active.").arg(number), "id", {number}});
    if (posting.date > businessDate)
        return invalid(futureDate(code("in.the.future"), posting.dateField, posting.date, businessDate));
    if (posting.date < account.activatedOn)
        return invalid(earlyDate(code("before.activation.date"), posting.dateField, posting.date,
                                 Text::tr("the account was activated"), account.activatedOn));
    const bool adds = posting.type == Posting::Type::Deposit;
    const Amount balance = adds ? account.balance + posting.amount : account.balance - posting.amount;
    if (balance < Amount{})
        return refuse(ApiError::domainRule({code("insufficient.account.balance"),
                                            Text::tr("Insufficient balance: account %1 holds %2, and %3 is needed.")
                                                .arg(number, moneyText(account.balance, account.currency),
                                                     moneyText(posting.amount, account.currency)),
                                            posting.amountField,
                                            {account.balance.text(), posting.amount.text()}}));
    if (!Amount::parse(balance.text().toLatin1()))
        return refuse(ApiError::domainRule(
            {code("balance.too.large"),
             Text::tr("The balance of account %1 would have more than 13 digits before the point.").arg(number),
             posting.amountField}));
    return balance;
}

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
    const bool adds = row.as<Posting::Type>() == Posting::Type::Deposit;
    JsonObject type = adds ? enumValue(1, "savingsAccountTransactionType.deposit", "Deposit")
                           : enumValue(2, "savingsAccountTransactionType.withdrawal", "Withdrawal");
    transaction.add("transactionType", type.add("deposit", adds).add("withdrawal", !adds));
    transaction.add("date", dateArray(row.date())).add("amount", exactNumber(row.amount()));
    return transaction.add("runningBalance", exactNumber(row.amount())).add("reversed", false);
}

} // namespace

Outcome<SavingsAccount> findAccount(sql::Database& database, qint64 id, const QString& field) {
    sql::Rows row = database.select(
        QStringLiteral("SELECT a.client_id, p.currency, a.submitted_on, a.approved_on, a.activated_on, a.balance FROM "
                       "savings_accounts a JOIN savings_products p ON p.id = a.product_id WHERE a.id = ?"),
        id);
    if (!row.next())
        return refuse(ApiError::notFound(unknownAccount(id, field)));
    return SavingsAccount{id, row.integer(), row.text(), row.date(), row.date(), row.date(), row.amount()};
}

ApiProblem unknownAccount(qint64 id, const QString& field) {
    return unknownId("error.msg.saving.account.id.invalid", Text::tr("savings account"), id, field);
}

Outcome<qint64> post(WriteScope& scope, const SavingsAccount& account, const Posting& posting) {
    return balanceAfter(account, posting, scope.businessDate()).map([&](Amount balance) {
        sql::Database& database = scope.database();
        database.run(QStringLiteral("UPDATE savings_accounts SET balance = ? WHERE id = ?"), balance, account.id);
        return *database.insert(QStringLiteral("INSERT INTO savings_transactions (account_id, type, date, amount, "
                                               "running_balance) VALUES (?, ?, ?, ?, ?)"),
                                account.id, posting.type, posting.date, posting.amount, balance);
    });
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
        .where("account_id = ?", accountId);
}

JsonObject describeCurrency(const QString& code) {
    return JsonObject().add("code", code).add("decimalPlaces", Amount::Decimals).add("displayLabel", code);
}

} // namespace redrive::engine
