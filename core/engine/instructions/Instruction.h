#pragma once

#include "core/domain/ApiError.h"
#include "core/domain/Instructions.h"
#include "core/domain/Recurrence.h"
#include "core/sql/Database.h"

namespace redrive::engine {

/// A fixed, periodic transfer between two savings accounts.
struct Instruction {
    qint64 id = 0;
    qint64 from = 0;
    qint64 to = 0;
    Priority priority = Priority::Medium;
    InstructionStatus status = InstructionStatus::Active;
    /// The earliest due date that no run has finished with. A date that failed stays here until it is paid or past.
    QDate nextDue;
    Recurrence recurrence;
    Amount amount;
    QString currency;
    QString name;

    /// Of the table as `i`.
    static const QString Columns;
    [[nodiscard]] static Instruction read(sql::Rows& row);
    [[nodiscard]] static std::vector<Instruction> readAll(sql::Rows rows);
};

[[nodiscard]] std::optional<Instruction> findInstruction(sql::Database& database, qint64 id);
/// Its new id; nothing if the name is taken.
[[nodiscard]] std::optional<qint64> insertInstruction(sql::Database& database, const Instruction& instruction);
void saveInstruction(sql::Database& database, const Instruction& instruction);
[[nodiscard]] ApiProblem unknownInstruction(qint64 id);

/// How these tables hold a date.
[[nodiscard]] std::optional<qint64> dayNumber(QDate date);
[[nodiscard]] QDate readDay(sql::Rows& row);

/// The distinct next due dates up to `date`. Naming them lets a query use the index's second column.
[[nodiscard]] std::vector<qint64> dueDaysUpTo(sql::Database& database, QDate date);

} // namespace redrive::engine
