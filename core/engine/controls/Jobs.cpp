#include "core/engine/controls/Jobs.h"

#include "core/domain/Instructions.h"
#include "core/domain/Text.h"
#include "core/engine/access/Users.h"
#include "core/engine/commands/Catalog.h"
#include "core/engine/commands/Fields.h"
#include "core/engine/commands/Processing.h"
#include "core/engine/controls/BusinessDates.h"
#include "core/engine/instructions/JobRun.h"

#include <QRegularExpression>

#include <ranges>

namespace redrive::engine {

namespace {

constexpr auto Midnight = "0 0 0 1/1 * ? *";

struct JobKind {
    qint64 id;
    const char* shortName;
    /// Returns why it failed, or nothing. Null for the standing instructions, whose runs take many transactions.
    QString (*run)(WriteScope&, const User&);
};

/// The move is a command of its own, so it shows in the log and waits for a checker like any other.
QString advanceDate(WriteScope& scope, const User& maker, const QString& type) {
    const QByteArray body = businessDateRequest(type, storedDate(scope.database(), type).addDays(1));
    const Answer answer =
        process(scope, Command::make(commandType(u"UPDATE", u"BUSINESS_DATE"), 0, body, maker).value());
    if (answer.failed())
        return ApiError::fromAnswer(answer.status, answer.body).summary();
    return isHeld(answer) ? Text::tr("The date has not moved: the change awaits approval.") : QString{};
}

constexpr std::array<JobKind, 3> JobKinds{{
    {3, InstructionJob, nullptr},
    {1, "BDT_INC1", [](WriteScope& scope, const User& maker) { return advanceDate(scope, maker, BusinessDateType); }},
    {2, "BDT_COB1", [](WriteScope& scope, const User& maker) { return advanceDate(scope, maker, CobDateType); }},
}};

Outcome<JobKind> jobKind(qint64 id) {
    if (const auto* kind = std::ranges::find(JobKinds, id, &JobKind::id); kind != JobKinds.end())
        return *kind;
    return refuse(ApiError::notFound(unknownId("error.msg.sheduler.job.id.invalid", Text::tr("job"), id)));
}

Instant nextMidnight(WriteScope& scope) {
    const QTimeZone zone = scope.controls().zone;
    return instantOf(wallTime(scope.now(), zone).date().addDays(1).startOfDay(zone).toMSecsSinceEpoch());
}

bool meansMidnight(const QString& cron) {
    static const QRegularExpression daily(R"(\A0 0 0 ((1/1|\*) \* \?|\? \* \*)( \*)?\z)");
    return daily.match(cron.simplified()).hasMatch();
}

/// False if the job is running already.
bool runJob(WriteScope& scope, const JobKind& job, const User& maker, const char* trigger) {
    if (!job.run)
        return startJobRun(scope.database(), scope.businessDate(), scope.now(), trigger);
    const Instant started = scope.now();
    const QString error = job.run(scope, maker);
    sql::Database& database = scope.database();
    const auto last = database.integer("SELECT max(version) FROM job_runs WHERE short_name = ?", job.shortName);
    database.run("INSERT INTO job_runs (short_name, version, started_at, ended_at, trigger_type, error) "
                 "VALUES (?, ?, ?, ?, ?, ?)",
                 job.shortName, last.value_or(0) + 1, started, scope.now(), trigger, error);
    return true;
}

JsonObject describeRun(sql::Rows& row) {
    JsonObject run;
    run.add("version", row.integer()).add("jobRunStartTime", isoText(row.instant()));
    run.add("jobRunEndTime", isoText(row.instant())).add("triggerType", row.text());
    const QString error = row.text();
    return run.add("status", error.isEmpty() ? "success" : "failed").addPresent("jobRunErrorMessage", error);
}

} // namespace

Outcome<qint64> jobId(const QString& shortName) {
    for (const JobKind& kind : JobKinds) {
        if (shortName == kind.shortName)
            return kind.id;
    }
    return refuse(ApiError::notFound({"error.msg.sheduler.job.id.invalid",
                                      Text::tr("There is no job %1.").arg(shortName),
                                      "shortName",
                                      {shortName}}));
}

Outcome<QByteArray> describeJob(sql::Database& database, qint64 id) {
    return jobKind(id).transform([&](const JobKind& kind) {
        JsonObject job = JsonObject().add("jobId", id).add("shortName", kind.shortName).add("cronExpression", Midnight);
        if (sql::Rows row =
                database.select("SELECT display_name, next_run_at FROM jobs WHERE short_name = ?", kind.shortName);
            row.next()) {
            job.add("displayName", row.text());
            const std::optional<Instant> next = row.optionalInstant();
            job.add("active", next.has_value()).addPresent("nextRunTime", next ? isoText(*next) : QString{});
        }
        return job.add("currentlyRunning", !kind.run && runUnderWay(database))
            .addPresent("lastRunHistory", jobRunListing(id)->first(database))
            .text();
    });
}

QByteArray describeJobs(sql::Database& database) {
    JsonArray jobs;
    for (qint64 id = 1; id <= qint64(JobKinds.size()); ++id)
        jobs.add(RawJson{*describeJob(database, id)});
    return jobs.text();
}

Outcome<Listing> jobRunListing(qint64 id) {
    return jobKind(id).transform([](const JobKind& kind) -> Listing {
        return Listing("version, started_at, ended_at, trigger_type, error", "job_runs", {}, "version DESC",
                       describeRun)
            .where("short_name = ?", kind.shortName);
    });
}

bool isSchedulerActive(sql::Database& database) {
    return database.integer("SELECT scheduler_active FROM store") == 1;
}

Outcome<JsonObject> updateJob(Execution& execution) {
    const Outcome<JobKind> job = jobKind(execution.targetId);
    if (!job)
        return refuse(job.error());
    Fields fields(execution.body, "job");
    const QString name = fields.text("displayName", 100);
    const QString cron = fields.text("cronExpression", 100);
    const std::optional<bool> active = fields.flag("active");
    if (!cron.isEmpty() && !meansMidnight(cron))
        fields.reject(
            "cronExpression", "invalid",
            Text::tr("Jobs run at the tenant's midnight, \"%1\"; \"%2\" is not supported.").arg(Midnight, cron),
            {cron});
    if (const Outcome<> valid = fields.verdict(); !valid)
        return refuse(valid.error());

    sql::Database& database = execution.database();
    JsonObject changes;
    if (!name.isEmpty() && database.run("UPDATE jobs SET display_name = ? WHERE short_name = ? AND display_name <> ?",
                                        name, job->shortName, name))
        changes.add("displayName", name);
    if (active == true && database.run("UPDATE jobs SET next_run_at = ? WHERE short_name = ? AND next_run_at IS NULL",
                                       nextMidnight(execution.scope), job->shortName))
        changes.add("active", true);
    if (active == false &&
        database.run("UPDATE jobs SET next_run_at = NULL WHERE short_name = ? AND next_run_at IS NOT NULL",
                     job->shortName))
        changes.add("active", false);
    return JsonObject().add("resourceId", job->id).add("changes", changes);
}

Outcome<JsonObject> executeJob(Execution& execution) {
    return Fields(execution.body, "job")
        .verdict()
        .and_then([&] { return jobKind(execution.targetId); })
        .transform([&](const JobKind& job) {
            const bool started = runJob(execution.scope, job, execution.maker, "application");
            return JsonObject()
                .add("resourceId", job.id)
                .addPresent("alreadyRunning", started ? std::nullopt : std::optional(true));
        });
}

Outcome<JsonObject> startScheduler(Execution& execution) {
    // What fell due while the scheduler was stopped is skipped.
    if (execution.database().run("UPDATE store SET scheduler_active = 1 WHERE scheduler_active = 0"))
        execution.database().run("UPDATE jobs SET next_run_at = ? WHERE next_run_at IS NOT NULL",
                                 nextMidnight(execution.scope));
    return JsonObject();
}

Outcome<JsonObject> stopScheduler(Execution& execution) {
    execution.database().run("UPDATE store SET scheduler_active = 0");
    return JsonObject();
}

QStringList dueJobs(sql::Database& database, Instant now) {
    QStringList names;
    for (sql::Rows rows =
             database.select("SELECT short_name FROM jobs, store WHERE scheduler_active = 1 AND next_run_at <= ?", now);
         rows.next();)
        names << rows.text();
    return names;
}

void runDueJobs(WriteScope& scope) {
    sql::Database& database = scope.database();
    const QStringList due = dueJobs(database, scope.now());
    // The COB date goes first: moving the business date may set it too, and it must not move twice.
    // The standing instructions go last, on the new date. While an earlier run is under way they stay due.
    for (const JobKind& job : std::views::reverse(JobKinds)) {
        if (!due.contains(job.shortName) || !runJob(scope, job, findUser(database, SystemName).value(), "cron"))
            continue;
        database.run("UPDATE jobs SET next_run_at = ? WHERE short_name = ?", nextMidnight(scope), job.shortName);
    }
}

} // namespace redrive::engine
