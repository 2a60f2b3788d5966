#include "core/desk/jobs/JobCases.h"

#include "core/client/Api.h"
#include "core/desk/Desk.h"
#include "core/desk/commands/Causes.h"
#include "core/desk/index/Index.h"
#include "core/domain/JsonWriter.h"
#include "core/domain/Text.h"

#include <QRegularExpression>

namespace redrive::desk {

namespace {

constexpr int RunsKept = 20;
constexpr int LocksEachSync = 100;
constexpr int MostLocks = 10'000;
constexpr auto AllLocksReadFact = "feed.locksReadAt";

QString recordFactOf(const QString& caseId) {
    return "feed.job." + caseId;
}

QString caseIdOf(const client::Job& job) {
    return job.shortName.isEmpty() ? QString("job-%1").arg(job.id) : job.shortName;
}

/// Fineract's message is a whole stack trace behind Spring Batch's exit status.
QString wordsIn(const client::JobRun& run) {
    static const QRegularExpression wrapping(R"(^exitCode=\w+;exitDescription=(MultiException.*\n\d+\.)?([\w.$]+: )?)");
    return run.message.section("\n\tat ", 0, 0).remove(wrapping).trimmed();
}

/// The innermost exception's words say more than its wrappers'.
QString causeIn(const client::JobRun& run) {
    static const QRegularExpression wrapped(R"((?:Caused by|Internal Exception): [\w.$]+: (?:ERROR: )?(.+))");
    QString words = wordsIn(run);
    for (const QRegularExpressionMatch& match : wrapped.globalMatch(run.trace))
        words = match.captured(1);
    words = withoutIdsAndDates(words);
    return words.isEmpty() ? Text::tr("The job failed and gave no reason") : words.left(1).toUpper() + words.mid(1);
}

void saveRecord(Index& index, const QString& caseId, const JobRecord& record) {
    JsonArray runs;
    for (const client::JobRun& run : record.runs)
        runs.add(JsonObject()
                     .add("version", run.version)
                     .add("at", epochMs(run.at))
                     .add("failed", run.failed)
                     .add("message", wordsIn(run))
                     .add("trace", run.trace));
    index.setFact(recordFactOf(caseId), JsonObject().add("id", record.serverId).add("runs", runs).text());
}

/// `description` has the case's id and wording; `record` its failed runs.
void openJobCase(Index& index, const Case& description, const JobRecord& record) {
    CaseBook& cases = index.cases();
    const client::JobRun& last = record.runs.front();
    const Case* known = cases.find(Queue::Jobs, description.id);
    Case subject = known ? *known : cases.blank(Queue::Jobs, description.id, record.runs.back().at);
    const QString cause = causeIn(last);
    // A dismissal covers one trouble, and not the next.
    if (known && (known->standing == Standing::Done || known->cause != cause))
        subject.dismissedAt.reset();
    if (known && known->standing == Standing::Done)
        subject.firstAt = record.runs.back().at;
    const bool hasNewCause = subject.cause != cause;
    subject.standing = Standing::Open;
    subject.closedAt.reset();
    subject.confirmedAt.reset();
    subject.attempts = subject.failures = int(record.runs.size());
    subject.firstAttempt = record.runs.back().version;
    subject.lastAttempt = last.version;
    subject.lastAt = last.at;
    subject.request = Print(last.version);
    subject.cause = subject.causeTitle = cause;
    subject.command = description.command;
    subject.subject = description.subject;
    subject.permission = description.permission;
    subject.obstacle = description.obstacle;
    saveRecord(index, subject.id, record);
    const CaseRef ref = cases.save(std::move(subject));
    if (hasNewCause)
        index.texts().add(ref, QStringList{description.id, description.subject, wordsIn(last), cause}.join('\n'));
}

void closeJobCase(Index& index, const Case& subject, const client::JobRun& success) {
    JobRecord record = jobRecordOf(index, subject);
    record.runs.insert(record.runs.begin(), success);
    saveRecord(index, subject.id, record);
    index.cases().change(subject.ref, [&](Case& closed) {
        closed.standing = Standing::Done;
        closed.closedAt = success.at;
        closed.attempts = int(record.runs.size());
    });
}

/// Returns the jobs whose failed runs must be read.
std::vector<client::Job> followJobs(Index& index, const std::vector<client::Job>& jobs) {
    std::vector<client::Job> failing;
    for (const client::Job& job : jobs) {
        const Case* known = job.lastRun ? index.cases().find(Queue::Jobs, caseIdOf(job)) : nullptr;
        const bool open = known && known->standing == Standing::Open;
        if (job.lastRun && job.lastRun->failed && (!open || known->lastAttempt != job.lastRun->version))
            failing.push_back(job);
        else if (open && !job.lastRun->failed)
            closeJobCase(index, *known, *job.lastRun);
        else if (open && known->running != job.running)
            index.cases().change(known->ref, [&](Case& subject) { subject.running = job.running; });
    }
    return failing;
}

Result<> readFailingJob(Desk& desk, const client::Job& job) {
    Result<std::vector<client::JobRun>> runs = client::readJobRuns(desk.api(), job.id, RunsKept);
    if (!runs)
        return fail(runs.error());
    runs->erase(std::ranges::find(*runs, false, &client::JobRun::failed), runs->end());
    if (runs->empty()) // It has succeeded meanwhile.
        return {};
    const Case description{.id = caseIdOf(job),
                           .obstacle = job.shortName.startsWith(u"BDT_") ? Obstacle::MovesDate : Obstacle::None,
                           .command = SharedText(Text::tr("Scheduled job").toUtf8()),
                           .permission = SharedText(RunJobPermission),
                           .subject = job.name};
    return desk.write([&](Index& index) {
        openJobCase(index, description, {job.id, *runs});
        followJobs(index, {job});
    });
}

/// Those that the server may yet close.
CaseRefs openLoanCases(Index& index) {
    CaseRefs refs;
    sql::Rows rows = index.database().select("SELECT ref FROM cases WHERE queue = ?", Queue::Jobs);
    while (rows.next()) {
        if (const Case& subject = index.cases()[rows.as<CaseRef>()];
            isLoanCase(subject) && subject.standing == Standing::Open)
            refs.push_back(subject.ref);
    }
    return refs;
}

void followLocks(Index& index, const client::LoanLocks& locks) {
    for (const CaseRef ref : locks.complete ? openLoanCases(index) : CaseRefs()) {
        const Case& subject = index.cases()[ref];
        if (!locks.locked.contains(subject.id.section('-', 1).toLongLong()))
            closeJobCase(index, subject, {.at = index.now()});
    }
    for (const auto& [loanId, run] : locks.failed) {
        const Case description{.id = QString("loan-%1").arg(loanId),
                               .command = SharedText(Text::tr("Close of business").toUtf8()),
                               .permission = SharedText(CloseLoanPermission),
                               .subject = Text::tr("Loan %1").arg(loanId)};
        const Case* known = index.cases().find(Queue::Jobs, description.id);
        if (!known || known->standing != Standing::Open || known->confirmedAt || known->lastAttempt != run.version)
            openJobCase(index, description, {loanId, {run}});
    }
}

/// Each lock carries a stack trace, so a long list is read once a minute, unless a run is waiting for it.
bool isTimeForAllLocks(Index& index) {
    const auto isHeld = [&](CaseRef ref) { return index.cases()[ref].heldBy != RunId::None; };
    const Duration age = index.now() - instantOf(index.fact(AllLocksReadFact).toLongLong());
    if (std::chrono::abs(age) < std::chrono::minutes(1) && std::ranges::none_of(openLoanCases(index), isHeld))
        return false;
    index.setFact(AllLocksReadFact, QByteArray::number(epochMs(index.now())));
    return true;
}

Result<> syncLocks(Desk& desk) {
    Result<client::LoanLocks> locks = client::readLoanLocks(desk.api(), LocksEachSync);
    if (locks && !locks->complete && desk.write(isTimeForAllLocks) == true)
        locks = client::readLoanLocks(desk.api(), MostLocks);
    return locks.and_then(
        [&](const client::LoanLocks& read) { return desk.write([&](Index& index) { followLocks(index, read); }); });
}

} // namespace

Result<> unlessRefused(Result<> read) {
    const auto isRefusal = [](ErrorCode code) {
        return code == ErrorCode::NoPermission || code == ErrorCode::Refused || code == ErrorCode::NotFound;
    };
    return !read && isRefusal(read.error().code) ? Result<>() : read;
}

JobRecord jobRecordOf(Index& index, const Case& subject) {
    const Json stored = Json::parseOrMissing(index.fact(recordFactOf(subject.id)));
    JobRecord record{stored["id"].integer().value_or(0)};
    for (const Json& run : stored["runs"].children())
        record.runs.push_back({run["version"].integer().value_or(0), instantOf(run["at"].integer().value_or(0)),
                               run["failed"].boolean() == true, run["message"].text(), run["trace"].text()});
    return record;
}

Result<> syncJobs(Desk& desk, const client::Server& server) {
    if (!server.account.may("READ_SCHEDULER"))
        return {};
    const Result<std::vector<client::Job>> jobs = client::readJobs(desk.api());
    Result<> synced = jobs.and_then([&](const std::vector<client::Job>& all) {
                              return desk.write([&](Index& index) { return followJobs(index, all); });
                          })
                          .and_then([&](const std::vector<client::Job>& failing) {
                              Result<> read;
                              for (auto job = failing.begin(); read && job != failing.end(); ++job)
                                  read = readFailingJob(desk, *job);
                              return read;
                          });
    if (server.account.kind == client::ServerKind::Engine)
        return unlessRefused(synced);
    return unlessRefused(synced).and_then([&] { return unlessRefused(syncLocks(desk)); });
}

} // namespace redrive::desk
