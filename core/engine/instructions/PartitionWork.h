#pragma once

#include "core/engine/instructions/Instruction.h"
#include "core/engine/instructions/JobRun.h"

#include <stop_token>

namespace redrive::engine {

using TransactionWork = std::function<void(sql::Database&)>;

/// How a worker reaches the store. Both throw sql::Failure.
struct StoreAccess {
    /// Runs work that only reads.
    std::function<void(const TransactionWork&)> read;
    /// Runs work in a transaction beside which no command runs, and commits it.
    std::function<void(const TransactionWork&)> write;
};

/// One worker's way through a partition, urgent instructions first.
class PartitionWork {
public:
    PartitionWork(StoreAccess store, Clock clock, const JobRun& run, const Partition& partition)
        : m_store(std::move(store)), m_clock(std::move(clock)), m_run(run), m_partition(partition) {}

    /// Finishes the partition, unless asked to stop. Throws sql::Failure when the store is away or records nothing.
    /// Any worker can take up a partition that was left at any point.
    void carryOut(const std::stop_token& stop = {});

private:
    struct DuePage {
        std::vector<Instruction> instructions;
        /// The command log's position before they were read. Only a command edits an instruction.
        qint64 lastChange = 0;
        bool last = true;
    };

    [[nodiscard]] DuePage readAfter(const Instruction& last) const;
    /// False if the chunk failed. The partition ends with its last chunk, since a transaction for that alone would
    /// wait behind another worker's chunk, while this worker could be reading ahead.
    [[nodiscard]] bool settleTogether(std::span<const Instruction> chunk, qint64 lastChange, bool endsPartition);
    void settleEach(std::span<const Instruction> chunk, const std::stop_token& stop);
    void settleAlone(const Instruction& instruction);
    /// The failure that remains after the transient ones have been tried again.
    [[nodiscard]] std::optional<sql::Failure> persist(const TransactionWork& work) const;
    /// As they are now, without those that are no longer due.
    [[nodiscard]] std::vector<Instruction> reread(sql::Database& database, std::span<const Instruction> chunk) const;

    StoreAccess m_store;
    Clock m_clock;
    JobRun m_run;
    Partition m_partition;
};

} // namespace redrive::engine
