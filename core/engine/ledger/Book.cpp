#include "core/engine/ledger/Book.h"

#include "core/domain/Text.h"
#include "core/engine/commands/Fields.h"
#include "core/sql/RowBatch.h"

namespace redrive::engine {

Book::Book(sql::Database& database, QDate businessDate, std::vector<qint64> accounts)
    : m_database(database), m_businessDate(businessDate) {
    std::ranges::sort(accounts);
    accounts.erase(std::unique(accounts.begin(), accounts.end()), accounts.end());
    m_accounts.reserve(accounts.size());
    sql::Rows rows = database.select("SELECT id, product_id, activated_on, balance FROM savings_accounts WHERE id " +
                                         database.inList() + " ORDER BY id" +
                                         (database.dialect() == sql::Dialect::Postgres ? " FOR NO KEY UPDATE" : ""),
                                     sql::IdList{accounts});
    while (rows.next()) {
        m_ids.push_back(rows.integer());
        m_accounts.push_back({m_ids.back(), rows.integer(), rows.date(), rows.amount()});
    }
}

Outcome<> Book::post(qint64 account, Posting posting, const Movement& movement) {
    Account& held = this->account(account);
    return check(held, posting, movement).transform([&] { apply(held, posting, movement); });
}

Outcome<> Book::transfer(qint64 from, qint64 to, const Movement& movement, const QString& description) {
    Account& payer = account(from);
    Account& payee = account(to);
    return (payer.product == payee.product ? Outcome<>{} : requireSameCurrency(currencyOf(payer), currencyOf(payee)))
        .and_then([&] { return check(payer, Posting::Withdrawal, movement); })
        .and_then([&] { return check(payee, Posting::Deposit, movement); })
        .transform([&] {
            apply(payer, Posting::Withdrawal, movement);
            apply(payee, Posting::Deposit, movement);
            m_transfers.push_back({from, to, movement.date, movement.amount, description});
        });
}

void Book::write() {
    // In the order of the accounts, the rows of one statement share the pages of the index.
    std::vector<Entry> entries = std::exchange(m_entries, {});
    std::ranges::stable_sort(entries, {}, &Entry::account);
    std::vector<const Entry*> latest;
    for (const Entry& entry : entries) {
        if (!latest.empty() && latest.back()->account == entry.account)
            latest.pop_back();
        latest.push_back(&entry);
    }
    runRowEach(
        m_database,
        "UPDATE savings_accounts SET balance = v.column2 FROM ({ROWS}) AS v WHERE id = CAST(v.column1 AS BIGINT)",
        latest, [](const Entry* entry) { return sql::rowOf(entry->account, entry->balance); });
    runRowEach(m_database, "INSERT INTO savings_transactions (account_id, type, date, amount, running_balance) {ROWS}",
               entries, [this](const Entry& entry) {
                   return sql::rowOf(entry.account, entry.posting, stored(entry.date), entry.amount, entry.balance);
               });
    runRowEach(
        m_database, "INSERT INTO account_transfers (from_account_id, to_account_id, date, amount, description) {ROWS}",
        std::exchange(m_transfers, {}), [this](const Transfer& transfer) {
            return sql::rowOf(transfer.from, transfer.to, stored(transfer.date), transfer.amount, transfer.description);
        });
}

Outcome<> Book::check(const Account& account, Posting posting, const Movement& movement) {
    const auto code = [](const char* rule) { return QString("error.msg.savingsaccount.transaction.") + rule; };
    const auto invalid = [](const ApiProblem& problem) { return refuse(ApiError::validation({problem})); };
    const auto number = [&] { return QString::number(account.id); };
    if (!account.activatedOn.isValid())
        return invalid(
            {code("account.is.not.active"), Text::tr("Account %1 is not active.").arg(number()), "id", {number()}});
    if (movement.date > m_businessDate)
        return invalid(futureDate(code("in.the.future"), movement.dateField, movement.date, m_businessDate));
    if (movement.date < account.activatedOn)
        return invalid(earlyDate(code("before.activation.date"), movement.dateField, movement.date,
                                 Text::tr("the account was activated"), account.activatedOn));
    if (posting == Posting::Withdrawal && account.balance < movement.amount)
        return refuse(ApiError::domainRule({code("insufficient.account.balance"),
                                            Text::tr("Insufficient balance: account %1 holds %2, and %3 is needed.")
                                                .arg(number(), moneyText(account.balance, currencyOf(account)),
                                                     moneyText(movement.amount, currencyOf(account))),
                                            movement.amountField,
                                            {account.balance.text(), movement.amount.text()}}));
    if (posting == Posting::Deposit && !(account.balance + movement.amount).isStorable())
        return refuse(ApiError::domainRule(
            {code("balance.too.large"),
             Text::tr("The balance of account %1 would have more than 13 digits before the point.").arg(number()),
             movement.amountField}));
    return {};
}

void Book::apply(Account& account, Posting posting, const Movement& movement) {
    account.balance =
        posting == Posting::Deposit ? account.balance + movement.amount : account.balance - movement.amount;
    m_entries.push_back({account.id, posting, movement.date, movement.amount, account.balance});
}

Book::Account& Book::account(qint64 id) {
    const auto found = std::ranges::lower_bound(m_ids, id);
    if (found == m_ids.end() || *found != id)
        throw sql::Failure(sql::Failure::Kind::Other, Text::tr("The store has lost account %1.").arg(id));
    return m_accounts[found - m_ids.begin()];
}

QString Book::currencyOf(const Account& account) {
    QString& currency = m_currencies[account.product];
    if (currency.isEmpty()) {
        if (sql::Rows row = m_database.select("SELECT currency FROM savings_products WHERE id = ?", account.product);
            row.next())
            currency = row.text();
    }
    return currency;
}

const QString& Book::stored(QDate date) {
    if (m_lastDate.first != date)
        m_lastDate = {date, isoText(date)};
    return m_lastDate.second;
}

Outcome<> requireSameCurrency(const QString& from, const QString& to) {
    if (from == to)
        return {};
    return refuse(ApiError::domainRule({"error.msg.accounttransfer.different.currencies",
                                        Text::tr("The accounts hold different currencies, %1 and %2.").arg(from, to),
                                        "toAccountId",
                                        {from, to}}));
}

} // namespace redrive::engine
