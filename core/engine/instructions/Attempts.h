#pragma once

#include "core/engine/instructions/Instruction.h"
#include "core/engine/ledger/Book.h"

#include <map>

namespace redrive::engine {

/// Who tries to pay, and when: a run of the job, or a user.
struct Occasion {
    std::optional<qint64> run;
    std::optional<qint64> user;
    Instant at;
    QDate businessDate;
};

/// The attempts of one transaction to pay due dates, and the history and cases that come of them.
class Attempts {
public:
    /// What the history holds on one due date of one instruction.
    struct Past {
        bool paid = false;
        int failures = 0;
        bool inThisRun = false;
    };

    Attempts(sql::Database& database, const Occasion& occasion) : m_database(database), m_occasion(occasion) {}

    /// Reads what `past` will be asked. Call it once the accounts are locked.
    void recall(QDate due, const std::vector<qint64>& instructions);
    [[nodiscard]] Past past(qint64 instruction, QDate due) const { return m_past.value({instruction, due}); }

    /// Pays `amount` out of `book`, or notes why the ledger refuses.
    Outcome<> pay(Book& book, const Instruction& instruction, QDate due, Amount amount);
    void fail(qint64 instruction, QDate due, Amount amount, const QString& code, const QString& message);
    /// Opens a case for each due date before the business date that was never tried. Returns how many.
    int noteMissed(std::span<const Instruction> instructions);

    /// Stores the claims, which fails if a date has been paid meanwhile; only then the book's money; then the cases.
    void write(Book* book = nullptr);

private:
    struct DayCount {
        qint64 paid = 0;
        qint64 failed = 0;
    };
    struct Attempt {
        qint64 instruction = 0;
        QDate due;
        Amount amount;
    };
    struct FailedAttempt : Attempt {
        int failure = 0;
        QString code;
        QString message;
    };
    struct CaseChange : Attempt {
        bool paid = false;
    };
    void writeHistory();
    void writeCases();

    sql::Database& m_database;
    Occasion m_occasion;
    QHash<std::pair<qint64, QDate>, Past> m_past;
    std::vector<Attempt> m_payments;
    std::vector<FailedAttempt> m_failures;
    std::vector<CaseChange> m_cases;
    std::map<QDate, DayCount> m_days;
};

/// Tells the desks of an edit through the instruction's unpaid cases. Those from `businessDate` on take its amount.
void announceEdit(sql::Database& database, const Instruction& instruction, QDate businessDate);

} // namespace redrive::engine
