#pragma once

#include "core/domain/Time.h"

#include <map>
#include <set>
#include <vector>

namespace redrive::client {

class Api;

/// A finished run of a scheduler job, or a loan's failed close of business.
struct JobRun {
    qint64 version = 0; ///< Rises with each run.
    Instant at;
    bool failed = false;
    QString message;
    QString trace;
    Instant startedAt;
    bool scheduled = false;
};

struct Job {
    qint64 id = 0;
    QString shortName;
    QString name;
    bool running = false;
    std::optional<JobRun> lastRun;
};

struct LoanLocks {
    /// The loans whose close of business failed, by id.
    std::map<qint64, JobRun> failed;
    /// With those whose close is under way, which may be another try.
    std::set<qint64> locked;
    bool complete = true; ///< False if the server has more locks than were asked for.
};

[[nodiscard]] Result<std::vector<Job>> readJobs(Api& api);
[[nodiscard]] Result<Job> readJob(Api& api, const QString& shortName);
/// Newest first.
[[nodiscard]] Result<std::vector<JobRun>> readJobRuns(Api& api, qint64 jobId, int limit);
/// In one request, because Fineract's pages of locks have no order.
[[nodiscard]] Result<LoanLocks> readLoanLocks(Api& api, int limit);

} // namespace redrive::client
