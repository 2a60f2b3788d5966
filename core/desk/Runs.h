#pragma once

#include "core/desk/Plan.h"

#include <functional>

namespace redrive::desk {

enum class RunState { Running, Paused, Interrupted, Cancelled, Finished };
/// Stored by number. Waiting and Sent are not outcomes yet.
enum class Outcome { Waiting, Sent, Succeeded, Failed, AwaitingApproval, Unknown, NotSent };

/// "running", "awaiting-approval"
[[nodiscard]] QString nameOf(RunState state);
[[nodiscard]] QString nameOf(Outcome outcome);
[[nodiscard]] QString titleOf(RunState state);
[[nodiscard]] QString titleOf(Outcome outcome);
[[nodiscard]] Tone toneOf(RunState state);
[[nodiscard]] Tone toneOf(Outcome outcome);

/// By Outcome.
using OutcomeCounts = std::array<int, 7>;

struct RunOptions {
    QString reason;    ///< Required; kept in the journal.
    double rate = 0;   ///< Requests a second; 0 for no limit.
    bool trial = true; ///< Send ten first, and pause if half of them fail.
};

/// A team numbers its runs from here, and a desk that works alone below it.
inline constexpr RunId FirstTeamRun{100'001};

struct Run {
    RunId id = RunId::None;
    Queue queue = Queue::Commands;
    QString title; ///< "Retry 3,912 commands"
    QString user;
    RunOptions options;
    Decisions decisions;
    Edits edits;
    QString from; ///< See PlanRequest.
    RunState state = RunState::Running;
    bool live = false;  ///< A process is sending it, or waiting for its last answers.
    QString stopReason; ///< Why it is paused or interrupted.
    Instant startedAt;
    std::optional<Instant> endedAt;
    bool elsewhere = false; ///< It is another desk's, which alone can send it.
    Tally plan;
    /// Over the whole selection: a case that was not ready is NotSent.
    OutcomeCounts outcomes{};

    [[nodiscard]] int count(Outcome outcome) const { return outcomes[size_t(outcome)]; }
    /// Ready cases that have no outcome yet.
    [[nodiscard]] int waiting() const { return count(Outcome::Waiting) + count(Outcome::Sent); }
    [[nodiscard]] bool isOver() const { return state == RunState::Cancelled || state == RunState::Finished; }
    /// `stopped` is Paused or Cancelled.
    [[nodiscard]] bool canBecome(RunState stopped) const {
        return stopped == RunState::Paused ? state == RunState::Running : !isOver();
    }
};

struct RunItem {
    CaseRef ref = CaseRef::None;
    QString caseId;
    QString subject;
    Action action = Action::Retry;
    Reason reason = Reason::FreeKey; ///< The plan's, or that of the last look before sending.
    Outcome outcome = Outcome::Waiting;
    QString key;
    QString note; ///< Why it failed or was not sent.
};

/// "Retry 3,912 commands", "Approve 195 and reject 5": a plan's deed and count, for its button and its run.
[[nodiscard]] QString deedOf(const Plan& plan);

/// Stores a confirmed plan and takes hold of its ready cases; `carryOut` must follow. A case that another run took
/// since the preview is refused, and that is recorded. Dismissing and restoring are done on the spot. On a team it
/// uses the network, for the run's number.
[[nodiscard]] Result<RunId> startRun(Desk& desk, const Plan& plan, const RunOptions& options);

/// Sends a started run, or resumes a paused or interrupted one, and returns when it finishes or stops. Uses the
/// network. `progress` is called on the calling thread after each batch. Fails with Conflict if it is being sent
/// already.
[[nodiscard]] Result<Run> carryOut(Desk& desk, RunId id, const std::function<void(const Run&)>& progress = {});

/// Both let go of the run's cases; a resumed run judges them again.
/// Nothing new leaves after these return. Requests under way are waited for by `carryOut`.
[[nodiscard]] Result<> pauseRun(Desk& desk, RunId id, const QString& reason = {});
[[nodiscard]] Result<> cancelRun(Desk& desk, RunId id, const QString& reason = {});

/// Newest first.
[[nodiscard]] Result<std::vector<Run>> listRuns(Desk& desk);
[[nodiscard]] Result<Run> findRun(Desk& desk, RunId id);
/// In the plan's order.
[[nodiscard]] Result<std::vector<RunItem>> runItems(Desk& desk, RunId id);

} // namespace redrive::desk
