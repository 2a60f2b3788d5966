#pragma once

#include "core/engine/Answer.h"
#include "core/sql/Database.h"

namespace redrive::engine {

/// A movement of money, with the request's names for the fields that a refusal points at.
struct Movement {
    QDate date;
    Amount amount;
    const char* dateField = "transactionDate";
    const char* amountField = "transactionAmount";
};

/// Numbered as Fineract numbers its transaction types.
enum class Posting { Deposit = 1, Withdrawal = 2 };

/// Some savings accounts, held for the open transaction. All money moves here. A movement is checked against the
/// balances as the earlier ones left them, and a refused one changes nothing; `write` then stores them together.
class Book {
public:
    /// On PostgreSQL this locks the accounts, in the order of their ids, so two books cannot deadlock.
    Book(sql::Database& database, QDate businessDate, std::vector<qint64> accounts);

    [[nodiscard]] Outcome<> post(qint64 account, Posting posting, const Movement& movement);
    [[nodiscard]] Outcome<> transfer(qint64 from, qint64 to, const Movement& movement, const QString& description);
    void write();

private:
    struct Account {
        qint64 id = 0;
        QString currency;
        QDate activatedOn;
        Amount balance;
    };
    struct Entry {
        qint64 account = 0;
        Posting posting = Posting::Deposit;
        QDate date;
        Amount amount;
        Amount balance;
    };

    [[nodiscard]] Outcome<> check(const Account& account, Posting posting, const Movement& movement) const;
    void apply(Account& account, Posting posting, const Movement& movement);
    [[nodiscard]] Account& account(qint64 id);
    [[nodiscard]] const sql::Value& stored(QDate date);

    sql::Database& m_database;
    QDate m_businessDate;
    /// By id.
    std::vector<Account> m_accounts;
    std::vector<Entry> m_entries;
    std::vector<sql::Value> m_transfers;
    std::pair<QDate, sql::Value> m_lastDate;
};

/// Refuses two accounts that can never pay each other.
[[nodiscard]] Outcome<> requireSameCurrency(const QString& from, const QString& to);

} // namespace redrive::engine
