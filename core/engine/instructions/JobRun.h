#pragma once

#include "core/sql/Database.h"

namespace redrive::engine {

inline constexpr auto PartitionSizeSetting = "standing-instructions-partition-size";
inline constexpr auto ChunkSizeSetting = "standing-instructions-chunk-size";
inline constexpr auto WorkersSetting = "standing-instructions-workers";

/// A run of the standing-instruction job. It is for one business date, whatever happens to the date meanwhile.
struct JobRun {
    qint64 id = 0;
    QDate businessDate;
    int chunkSize = 1;
    int workers = 1;
};

/// The source accounts above `afterAccount` and up to `lastAccount`.
struct Partition {
    qint64 id = 0;
    qint64 afterAccount = 0;
    qint64 lastAccount = 0;
};

/// What a transaction adds to its run.
struct RunCounts {
    qint64 handled = 0;
    qint64 paid = 0;
    qint64 failed = 0;
    qint64 missed = 0;
    Totals paidAmounts;
    Totals failedAmounts;
};

/// Stores a run and cuts what is due into partitions, for workers to take. False while a run is under way.
bool startJobRun(sql::Database& database, QDate businessDate, Instant now, const QString& trigger);
[[nodiscard]] std::optional<JobRun> runUnderWay(sql::Database& database);
[[nodiscard]] std::vector<Partition> partitionsLeft(sql::Database& database, const JobRun& run);
void addToRun(sql::Database& database, const JobRun& run, const RunCounts& counts);
/// The last partition ends the run.
void finishPartition(sql::Database& database, const JobRun& run, const Partition& partition, Instant now);

} // namespace redrive::engine
