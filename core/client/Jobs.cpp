#include "core/client/Jobs.h"

#include "core/client/Api.h"

namespace redrive::client {

namespace {

constexpr qsizetype LongestTrace = 16'000;

JobRun jobRunFrom(const Json& run) {
    return {run["version"].integer().value_or(0),
            instantFromAnswer(run["jobRunEndTime"].hasValue() ? run["jobRunEndTime"] : run["jobRunStartTime"])
                .value_or(Instant()),
            run["status"].text() == "failed",
            run["jobRunErrorMessage"].text(),
            run["jobRunErrorLog"].text().left(LongestTrace),
            instantFromAnswer(run["jobRunStartTime"]).value_or(Instant()),
            run["triggerType"].text() == "cron"};
}

Job jobFrom(const Json& job) {
    const Json last = job["lastRunHistory"];
    return {job["jobId"].integer().value_or(0), job["shortName"].text(), job["displayName"].text(),
            job["currentlyRunning"].boolean() == true,
            last.hasValue() ? std::optional(jobRunFrom(last)) : std::nullopt};
}

} // namespace

Result<std::vector<Job>> readJobs(Api& api) {
    return api.get("/jobs").transform([](const Json& list) {
        std::vector<Job> jobs;
        std::ranges::transform(list.children(), std::back_inserter(jobs), jobFrom);
        return jobs;
    });
}

Result<Job> readJob(Api& api, const QString& shortName) {
    return api.get("/jobs/short-name/" + shortName).transform(jobFrom);
}

Result<std::vector<JobRun>> readJobRuns(Api& api, qint64 jobId, int limit) {
    return api.get(QString("/jobs/%1/runhistory?orderBy=version&sortOrder=DESC&limit=%2").arg(jobId).arg(limit))
        .transform([](const Json& page) {
            std::vector<JobRun> runs;
            std::ranges::transform(page["pageItems"].children(), std::back_inserter(runs), jobRunFrom);
            return runs;
        });
}

Result<LoanLocks> readLoanLocks(Api& api, int limit) {
    return api.get(QString("/loans/locked?page=0&limit=%1").arg(limit)).transform([&](const Json& page) {
        const std::vector<Json> content = page["content"].children();
        LoanLocks locks{.complete = std::ssize(content) < limit};
        for (const Json& lock : content) {
            const qint64 loanId = lock["loanId"].integer().value_or(0);
            locks.locked.insert(loanId);
            if (lock["error"].text().isEmpty())
                continue;
            const Instant at = instantFromAnswer(lock["lockPlacedOn"]).value_or(Instant());
            locks.failed[loanId] = {epochMs(at), at, true, lock["error"].text(),
                                    lock["stacktrace"].text().left(LongestTrace)};
        }
        return locks;
    });
}

} // namespace redrive::client
