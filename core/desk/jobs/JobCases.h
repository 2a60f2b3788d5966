#pragma once

#include "core/client/Jobs.h"
#include "core/client/Server.h"
#include "core/desk/Case.h"

namespace redrive::desk {

class Desk;
class Index;

// A job has one case, named by its short name, which opens whenever its last run failed. A locked loan's is "loan-17".

inline constexpr auto RunJobPermission = "EXECUTEJOB_SCHEDULER";
inline constexpr auto CloseLoanPermission = "EXECUTE_INLINE_JOB";

[[nodiscard]] inline bool isLoanCase(const Case& subject) {
    return *subject.permission == CloseLoanPermission;
}

/// What the index keeps of a case in Jobs.
struct JobRecord {
    qint64 serverId = 0;              ///< Of the job or the loan.
    std::vector<client::JobRun> runs; ///< Since the case last opened, newest first.
};

[[nodiscard]] JobRecord jobRecordOf(Index& index, const Case& subject);

/// Takes a refusal to show something as there being nothing to show.
[[nodiscard]] Result<> unlessRefused(Result<> read);

/// Two requests when nothing has changed. A user or a node that is refused the scheduler has no cases.
[[nodiscard]] Result<> syncJobs(Desk& desk, const client::Server& server);

} // namespace redrive::desk
