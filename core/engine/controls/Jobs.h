#pragma once

#include "core/engine/commands/Command.h"
#include "core/engine/store/Listing.h"

namespace redrive::engine {

[[nodiscard]] Outcome<qint64> jobId(const QString& shortName);
[[nodiscard]] Outcome<QByteArray> describeJob(sql::Database& database, qint64 id);
[[nodiscard]] QByteArray describeJobs(sql::Database& database);
/// Newest first.
[[nodiscard]] Outcome<Listing> jobRunListing(qint64 id);
[[nodiscard]] bool isSchedulerActive(sql::Database& database);

[[nodiscard]] Outcome<JsonObject> updateJob(Execution& execution);
[[nodiscard]] Outcome<JsonObject> executeJob(Execution& execution);
[[nodiscard]] Outcome<JsonObject> startScheduler(Execution& execution);
[[nodiscard]] Outcome<JsonObject> stopScheduler(Execution& execution);

/// The short names of the jobs whose time has come.
[[nodiscard]] QStringList dueJobs(sql::Database& database, Instant now);
/// Runs each once, however many midnights it missed, and schedules it for the next.
void runDueJobs(WriteScope& scope);

} // namespace redrive::engine
