#include "core/engine/instructions/JobRun.h"

#include "core/engine/instructions/Instruction.h"

namespace redrive::engine {

namespace {

constexpr qint64 NoLastAccount = std::numeric_limits<qint64>::max();

qint64 jobSetting(sql::Database& database, const char* name) {
    return database.integer("SELECT number_value FROM settings WHERE name = ?", name).value_or(1);
}

/// A partition holds at most `size` instructions of each due day, or else it is one account.
void cutPartitions(sql::Database& database, qint64 run, QDate businessDate, qint64 size) {
    const std::vector<qint64> days = dueDaysUpTo(database, businessDate);
    for (qint64 after = 0; after != NoLastAccount;) {
        qint64 last = NoLastAccount;
        for (const qint64 day : days) {
            if (const std::optional<qint64> beyond = database.integer(
                    "SELECT from_account_id FROM standing_instructions WHERE next_due = ? AND "
                    "from_account_id > ? AND from_account_id <= ? ORDER BY from_account_id LIMIT 1 OFFSET ?",
                    day, after, last, size))
                last = std::max(*beyond - 1, after + 1);
        }
        database.run("INSERT INTO instruction_partitions (run_id, after_account, last_account) VALUES (?, ?, ?)", run,
                     after, last);
        after = last;
    }
}

} // namespace

bool startJobRun(sql::Database& database, QDate businessDate, Instant now, const QString& trigger) {
    if (runUnderWay(database))
        return false;
    const qint64 id = database.integer("SELECT max(id) FROM instruction_runs").value_or(0) + 1;
    const auto due =
        database.integer("SELECT count(*) FROM standing_instructions WHERE next_due <= ?", dayNumber(businessDate));
    database.run("INSERT INTO instruction_runs (id, business_day, trigger_type, started_at, chunk_size, workers, due) "
                 "VALUES (?, ?, ?, ?, ?, ?, ?)",
                 id, dayNumber(businessDate), trigger, now, jobSetting(database, ChunkSizeSetting),
                 jobSetting(database, WorkersSetting), due);
    cutPartitions(database, id, businessDate, jobSetting(database, PartitionSizeSetting));
    return true;
}

std::optional<JobRun> runUnderWay(sql::Database& database) {
    sql::Rows row = database.select("SELECT id, business_day, chunk_size, workers FROM instruction_runs "
                                    "WHERE id = (SELECT max(id) FROM instruction_runs) AND ended_at IS NULL");
    return row.next() ? std::optional(JobRun{row.integer(), readDay(row), row.number(), row.number()}) : std::nullopt;
}

std::vector<Partition> partitionsLeft(sql::Database& database, const JobRun& run) {
    std::vector<Partition> partitions;
    sql::Rows rows = database.select(
        "SELECT id, after_account, last_account FROM instruction_partitions WHERE run_id = ? ORDER BY id", run.id);
    while (rows.next())
        partitions.push_back({rows.integer(), rows.integer(), rows.integer()});
    return partitions;
}

void addToRun(sql::Database& database, const JobRun& run, const RunCounts& counts) {
    database.run("UPDATE instruction_runs SET handled = handled + ?, paid = paid + ?, failed = failed + ?, "
                 "missed = missed + ? WHERE id = ?",
                 counts.handled, counts.paid, counts.failed, counts.missed, run.id);
    QStringList currencies = counts.paidAmounts.keys() + counts.failedAmounts.keys();
    currencies.removeDuplicates();
    for (const QString& currency : currencies) {
        Amount paid = counts.paidAmounts.value(currency);
        Amount failed = counts.failedAmounts.value(currency);
        if (sql::Rows row = database.select(
                "SELECT paid, failed FROM instruction_run_amounts WHERE run_id = ? AND currency = ?", run.id, currency);
            row.next()) {
            paid += row.amount();
            failed += row.amount();
        }
        database.run("INSERT INTO instruction_run_amounts (run_id, currency, paid, failed) VALUES (?, ?, ?, ?) "
                     "ON CONFLICT (run_id, currency) DO UPDATE SET paid = excluded.paid, failed = excluded.failed",
                     run.id, currency, paid, failed);
    }
}

void finishPartition(sql::Database& database, const JobRun& run, const Partition& partition, Instant now) {
    // Locks the run, so that of two workers that finish together the second sees that it is the last.
    addToRun(database, run, {});
    if (!database.run("DELETE FROM instruction_partitions WHERE id = ?", partition.id) ||
        database.integer("SELECT 1 FROM instruction_partitions WHERE run_id = ? LIMIT 1", run.id))
        return;
    database.run("UPDATE instruction_runs SET ended_at = ? WHERE id = ?", now, run.id);
    database.run("INSERT INTO job_runs (short_name, version, started_at, ended_at, trigger_type, error) "
                 "SELECT ?, id, started_at, ended_at, trigger_type, '' FROM instruction_runs WHERE id = ?",
                 InstructionJob, run.id);
}

} // namespace redrive::engine
