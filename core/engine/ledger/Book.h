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
        qint64 product = 0;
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
    struct Transfer {
        qint64 from = 0;
        qint64 to = 0;
        QDate date;
        Amount amount;
        QString description;
    };

    [[nodiscard]] Outcome<> check(const Account& account, Posting posting, const Movement& movement);
    void apply(Account& account, Posting posting, const Movement& movement);
    [[nodiscard]] Account& account(qint64 id);
    [[nodiscard]] QString currencyOf(const Account& account);
    [[nodiscard]] const QString& stored(QDate date);

    sql::Database& m_database;
    QDate m_businessDate;
    /// Both by id. Searching the ids alone stays within the processor's cache.
    std::vector<qint64> m_ids;
    std::vector<Account> m_accounts;
    /// By product.
    QHash<qint64, QString> m_currencies;
    std::vector<Entry> m_entries;
    std::vector<Transfer> m_transfers;
    std::pair<QDate, QString> m_lastDate;
};

/// Refuses two accounts that can never pay each other.
[[nodiscard]] Outcome<> requireSameCurrency(const QString& from, const QString& to);

} // namespace redrive::engine
