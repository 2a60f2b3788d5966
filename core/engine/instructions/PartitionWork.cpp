#include "core/engine/instructions/PartitionWork.h"

#include "core/engine/instructions/Chunk.h"
#include "core/engine/store/WriteScope.h"

#include <thread>

namespace redrive::engine {

namespace {

constexpr int TriesOnTransientFault = 3;
constexpr Duration PauseAfterFault = std::chrono::milliseconds(20);
/// Each page sorts the rest of its partition, so small chunks share one.
constexpr int SmallestPage = 1000;

/// The database is much slower to sort whole rows.
std::vector<Instruction> inOrder(std::vector<Instruction> instructions) {
    std::ranges::sort(instructions, {}, [](const Instruction& each) { return std::pair(each.priority, each.id); });
    return instructions;
}

} // namespace

void PartitionWork::carryOut(const std::stop_token& stop) {
    for (DuePage page = readAfter({.priority = Priority::Urgent});; page = readAfter(page.instructions.back())) {
        for (std::span<const Instruction> rest = page.instructions; !rest.empty();) {
            const std::span<const Instruction> chunk = rest.first(std::min<size_t>(m_run.chunkSize, rest.size()));
            rest = rest.subspan(chunk.size());
            const bool last = page.last && rest.empty();
            if (chunk.size() == 1 || !settleTogether(chunk, page.lastChange, last))
                settleEach(chunk, stop);
            else if (last)
                return;
            if (stop.stop_requested())
                return;
        }
        if (page.last)
            return m_store.write(
                [&](sql::Database& database) { finishPartition(database, m_run, m_partition, m_clock()); });
    }
}

PartitionWork::DuePage PartitionWork::readAfter(const Instruction& last) const {
    const size_t size = std::max(m_run.chunkSize, SmallestPage);
    // The index holds one account's instructions in order, however many they are.
    const bool oneAccount = m_partition.afterAccount + 1 == m_partition.lastAccount;
    DuePage page;
    m_store.read([&](sql::Database& database) {
        page.lastChange = lastChangeIn(database);
        const std::vector<qint64> days = dueDaysUpTo(database, m_run.businessDate);
        // By keyset: a paid instruction leaves the due set, so an offset would step over others.
        page.instructions = inOrder(Instruction::readAll(database.select(
            QString("SELECT %1 FROM standing_instructions i WHERE id IN (SELECT id FROM standing_instructions WHERE "
                    "next_due %2 AND next_due IS NOT NULL AND %3 AND (priority, id) > (?, ?) "
                    "ORDER BY priority, id LIMIT ?)")
                .arg(Instruction::Columns, database.inList(),
                     oneAccount ? "from_account_id + 0 > ? AND from_account_id = ?"
                                : "from_account_id > ? AND from_account_id <= ?"),
            sql::IdList{days}, m_partition.afterAccount, m_partition.lastAccount, last.priority, last.id, size + 1)));
    });
    page.last = page.instructions.size() <= size;
    if (!page.last)
        page.instructions.pop_back();
    return page;
}

bool PartitionWork::settleTogether(std::span<const Instruction> chunk, qint64 lastChange, bool endsPartition) {
    const std::optional<sql::Failure> failure = persist([&](sql::Database& database) {
        if (lastChangeIn(database) == lastChange)
            settleChunk(database, m_run, chunk, m_clock());
        else
            settleChunk(database, m_run, reread(database, chunk), m_clock());
        if (endsPartition)
            finishPartition(database, m_run, m_partition, m_clock());
    });
    if (failure)
        qWarning("A chunk of standing instructions is replayed one at a time. %s", failure->what());
    return !failure;
}

void PartitionWork::settleEach(std::span<const Instruction> chunk, const std::stop_token& stop) {
    for (const Instruction& instruction : chunk) {
        if (!stop.stop_requested())
            settleAlone(instruction);
    }
}

void PartitionWork::settleAlone(const Instruction& instruction) {
    const auto settling = [&](const sql::Failure* fault) -> TransactionWork {
        return [&, fault](sql::Database& database) {
            settleChunk(database, m_run, reread(database, {&instruction, 1}), m_clock(), fault);
        };
    };
    const std::optional<sql::Failure> fault = persist(settling(nullptr));
    // An outage is not this instruction's failure, even if the store is back in time to record one.
    if (fault && fault->kind() == sql::Failure::Kind::Disconnected)
        throw sql::Failure(*fault);
    if (const std::optional<sql::Failure> unrecorded = fault ? persist(settling(&*fault)) : std::nullopt)
        throw sql::Failure(*unrecorded);
}

std::optional<sql::Failure> PartitionWork::persist(const TransactionWork& work) const {
    for (int tries = 1;; ++tries) {
        try {
            m_store.write(work);
            return std::nullopt;
        } catch (const sql::Failure& failure) {
            if (!failure.isPassing() || tries == TriesOnTransientFault)
                return failure;
        }
        std::this_thread::sleep_for(PauseAfterFault * tries);
    }
}

std::vector<Instruction> PartitionWork::reread(sql::Database& database, std::span<const Instruction> chunk) const {
    std::vector<qint64> ids;
    for (const Instruction& instruction : chunk)
        ids.push_back(instruction.id);
    return inOrder(Instruction::readAll(
        database.select(QString("SELECT %1 FROM standing_instructions i WHERE id %2 AND next_due + 0 <= ?")
                            .arg(Instruction::Columns, database.inList()),
                        sql::IdList{ids}, dayNumber(m_run.businessDate))));
}

} // namespace redrive::engine
