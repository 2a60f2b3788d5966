#include "core/engine/instructions/Chunk.h"

#include "core/engine/instructions/Attempts.h"

namespace redrive::engine {

namespace {

/// Instructions by their new next due date.
using Moves = std::map<QDate, std::vector<qint64>>;

void moveNextDue(sql::Database& database, const JobRun& run, Moves moves) {
    for (auto& [next, ids] : moves) {
        std::ranges::sort(ids);
        // "+ 0" keeps the planner to the ids, where the due index would have it read the whole day.
        database.run("UPDATE standing_instructions SET next_due = ? WHERE next_due + 0 <= ? AND id " +
                         database.inList(),
                     dayNumber(next), dayNumber(run.businessDate), sql::IdList{ids});
    }
}

} // namespace

void settleChunk(sql::Database& database, const JobRun& run, std::span<const Instruction> chunk, Instant now,
                 const sql::Failure* fault) {
    const QDate today = run.businessDate;
    std::vector<qint64> ids;
    std::vector<qint64> accounts;
    for (const Instruction& instruction : chunk) {
        ids.push_back(instruction.id);
        if (!fault)
            accounts.insert(accounts.end(), {instruction.from, instruction.to});
    }
    Book book(database, today, std::move(accounts));
    Attempts attempts(database, {.run = run.id, .at = now, .businessDate = today});
    RunCounts counts{.missed = attempts.noteMissed(chunk)};
    std::ranges::sort(ids);
    attempts.recall(today, ids);

    Moves moves;
    for (const Instruction& instruction : chunk) {
        const Attempts::Past past = attempts.past(instruction.id, today);
        if (past.inThisRun)
            continue;
        ++counts.handled;
        bool settled = past.paid || !instruction.recurrence.fallsOn(today);
        if (!settled) {
            if (fault)
                attempts.fail(instruction.id, today, instruction.amount,
                              fault->isPassing() ? unpaid::Transient : unpaid::StorageFault,
                              QString::fromUtf8(fault->what()));
            else
                settled = attempts.pay(book, instruction, today, instruction.amount).has_value();
            ++(settled ? counts.paid : counts.failed);
            (settled ? counts.paidAmounts : counts.failedAmounts)[instruction.currency] += instruction.amount;
        }
        if (const QDate next = settled ? instruction.recurrence.firstFrom(today.addDays(1)) : today;
            next != instruction.nextDue)
            moves[next].push_back(instruction.id);
    }
    moveNextDue(database, run, std::move(moves));
    attempts.write(&book);
    addToRun(database, run, counts);
}

} // namespace redrive::engine
