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

} // namespace

void PartitionWork::carryOut(const std::stop_token& stop) {
    for (DuePage page = readAfter({.priority = Priority::Urgent}); !page.instructions.empty();
         page = readAfter(page.instructions.back())) {
        for (std::span<const Instruction> rest = page.instructions; !rest.empty();) {
            const size_t size = std::min<size_t>(m_run.chunkSize, rest.size());
            settle(rest.first(size), page.lastChange, stop);
            rest = rest.subspan(size);
            if (stop.stop_requested())
                return;
        }
    }
    m_store.write([&](sql::Database& database) { finishPartition(database, m_run, m_partition, m_clock()); });
}

PartitionWork::DuePage PartitionWork::readAfter(const Instruction& last) const {
    DuePage page;
    m_store.read([&](sql::Database& database) {
        page.lastChange = lastChangeIn(database);
        const std::vector<qint64> days = dueDaysUpTo(database, m_run.businessDate);
        // By keyset: a paid instruction leaves the due set, so an offset would step over others.
        page.instructions = Instruction::readAll(database.select(
            QString("SELECT %1 FROM standing_instructions i WHERE next_due %2 AND next_due IS NOT NULL AND "
                    "from_account_id > ? AND from_account_id <= ? AND (priority, id) > (?, ?) "
                    "ORDER BY priority, id LIMIT ?")
                .arg(Instruction::Columns, database.inList()),
            sql::IdList{days}, m_partition.afterAccount, m_partition.lastAccount, last.priority, last.id,
            std::max(m_run.chunkSize, SmallestPage)));
    });
    return page;
}

void PartitionWork::settle(std::span<const Instruction> chunk, qint64 lastChange, const std::stop_token& stop) {
    if (chunk.size() == 1)
        return settleAlone(chunk.front());
    const std::optional<sql::Failure> failure = persist([&](sql::Database& database) {
        if (lastChangeIn(database) == lastChange)
            settleChunk(database, m_run, chunk, m_clock());
        else
            settleChunk(database, m_run, reread(database, chunk), m_clock());
    });
    if (!failure)
        return;
    qWarning("A chunk of standing instructions is replayed one at a time. %s", failure->what());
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
    return Instruction::readAll(database.select(
        QString("SELECT %1 FROM standing_instructions i WHERE id %2 AND next_due + 0 <= ? ORDER BY priority, id")
            .arg(Instruction::Columns, database.inList()),
        sql::IdList{ids}, dayNumber(m_run.businessDate)));
}

} // namespace redrive::engine
