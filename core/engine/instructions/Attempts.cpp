#include "core/engine/instructions/Attempts.h"

#include "core/domain/Text.h"
#include "core/engine/instructions/CaseFeed.h"
#include "core/engine/store/Counter.h"
#include "core/sql/RowBatch.h"

namespace redrive::engine {

namespace {

/// A business date mistyped by a century must not fill the store.
constexpr int MostMissedAtOnce = 100;

/// The first of `count` new change numbers. The row stays locked until the commit, so they rise in commit order.
qint64 takeChangeNumbers(sql::Database& database, qint64 count) {
    database.run("UPDATE counters SET value = value + ? WHERE name = ?", count, InstructionChangeCounter);
    return Counter::read(database, InstructionChangeCounter) - count + 1;
}

} // namespace

void Attempts::recall(QDate due, const std::vector<qint64>& instructions) {
    sql::Rows rows = m_database.select(
        "SELECT instruction_id, failure, run_id FROM instruction_history WHERE due_day = ? AND instruction_id " +
            m_database.inList(),
        dayNumber(due), sql::IdList{instructions});
    while (rows.next()) {
        Past& past = m_past[{rows.integer(), due}];
        const int failure = rows.number();
        past.paid |= failure == 0;
        past.failures = std::max(past.failures, failure);
        past.inThisRun |= m_occasion.run && rows.optionalInteger() == m_occasion.run;
    }
}

Outcome<> Attempts::pay(Book& book, const Instruction& instruction, QDate due, Amount amount) {
    Outcome<> moved =
        book.transfer(instruction.from, instruction.to,
                      {m_occasion.businessDate, amount, "transferDate", "transferAmount"}, instruction.name);
    if (!moved) {
        fail(instruction.id, due, amount, moved.error().specificCodes().first(), moved.error().summary());
        return moved;
    }
    m_payments.push_back({instruction.id, due, amount});
    ++m_days[due].paid;
    if (past(instruction.id, due).failures > 0)
        m_cases.push_back({{instruction.id, due, amount}, true});
    return moved;
}

void Attempts::fail(qint64 instruction, QDate due, Amount amount, const QString& code, const QString& message) {
    const int failure = past(instruction, due).failures + 1;
    m_failures.push_back({{instruction, due, amount}, failure, code, message});
    m_days[due].failed += failure == 1 ? 1 : 0;
    m_cases.push_back({{instruction, due, amount}, false});
}

int Attempts::noteMissed(std::span<const Instruction> instructions) {
    const QDate today = m_occasion.businessDate;
    const auto forEachPassed = [&](const auto& visit) {
        for (const Instruction& instruction : instructions) {
            QDate due = instruction.nextDue;
            for (int count = 1; due.isValid() && due < today && count <= MostMissedAtOnce; ++count) {
                const QDate next = instruction.recurrence.firstFrom(due.addDays(1));
                visit(instruction, due, count == MostMissedAtOnce && next.isValid() && next < today);
                due = next;
            }
        }
    };
    std::map<QDate, std::vector<qint64>> passed;
    forEachPassed([&](const Instruction& instruction, QDate due, bool) { passed[due].push_back(instruction.id); });
    for (const auto& [due, ids] : passed)
        recall(due, ids);

    int missed = 0;
    forEachPassed([&](const Instruction& instruction, QDate due, bool standsForMore) {
        if (const Past known = past(instruction.id, due); known.paid || known.failures > 0)
            return;
        QString message = Text::tr("It was due on %1, and the job did not run for it on that date.").arg(dateText(due));
        if (standsForMore)
            message += ' ' + Text::tr("Its later due dates before %1 were missed too, and have no cases of their own.")
                                 .arg(dateText(today));
        fail(instruction.id, due, instruction.amount, unpaid::Missed, message);
        ++missed;
    });
    return missed;
}

void Attempts::write(Book* book) {
    writeHistory();
    if (book)
        book->write();
    writeCases();
}

void Attempts::writeHistory() {
    const std::array occasion{sql::bound(m_occasion.run), sql::bound(m_occasion.user), sql::bound(m_occasion.at),
                              sql::bound(dayNumber(m_occasion.businessDate))};
    const QString insert =
        "INSERT INTO instruction_history (run_id, user_id, made_at, business_day, due_day, instruction_id, attempted, "
        "failure, %1) SELECT CAST(? AS BIGINT), CAST(? AS BIGINT), CAST(? AS BIGINT), CAST(? AS INTEGER), "
        "CAST(column1 AS INTEGER), CAST(column2 AS BIGINT), column3, %2 FROM ({ROWS}) AS v";
    // In the order of the claims' index.
    std::ranges::sort(m_payments, {}, &Attempt::instruction);
    runRowEach(
        m_database, insert.arg("moved", "0, column3"), m_payments,
        [](const Attempt& each) { return sql::rowOf(each.due.toJulianDay(), each.instruction, each.amount); },
        occasion);
    runRowEach(
        m_database, insert.arg("error_code, error", "CAST(column4 AS INTEGER), column5, column6"), m_failures,
        [](const FailedAttempt& each) {
            return sql::rowOf(each.due.toJulianDay(), each.instruction, each.amount, each.failure, each.code,
                              each.message);
        },
        occasion);
}

void Attempts::writeCases() {
    // Even with no case: this lock also puts the writers of the days and the run's counts in line.
    qint64 change = takeChangeNumbers(m_database, qint64(m_cases.size()));
    runRowEach(m_database,
               "INSERT INTO instruction_cases (instruction_id, due_day, amount, paid, change_number) {ROWS} "
               "ON CONFLICT (instruction_id, due_day) DO UPDATE SET amount = excluded.amount, "
               "paid = excluded.paid, change_number = excluded.change_number",
               m_cases, [&](const CaseChange& each) {
                   return sql::rowOf(each.instruction, each.due.toJulianDay(), each.amount, each.paid, change++);
               });
    for (const auto& [due, count] : m_days)
        m_database.run(
            "INSERT INTO instruction_days AS d (due_day, paid, failed) VALUES (?, ?, ?) ON CONFLICT (due_day) "
            "DO UPDATE SET paid = d.paid + excluded.paid, failed = d.failed + excluded.failed",
            dayNumber(due), count.paid, count.failed);
}

void announceEdit(sql::Database& database, const Instruction& instruction, QDate businessDate) {
    std::vector<qint64> days;
    for (sql::Rows rows = database.select("SELECT due_day FROM instruction_cases WHERE instruction_id = ? AND paid = 0",
                                          instruction.id);
         rows.next();)
        days.push_back(rows.integer());
    for (qint64 change = takeChangeNumbers(database, qint64(days.size())); const qint64 day : days)
        database.run("UPDATE instruction_cases SET change_number = ?, amount = CASE WHEN due_day < ? THEN amount "
                     "ELSE ? END WHERE instruction_id = ? AND due_day = ?",
                     change++, dayNumber(businessDate), instruction.amount, instruction.id, day);
}

} // namespace redrive::engine
