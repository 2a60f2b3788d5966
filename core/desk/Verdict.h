#pragma once

#include "core/client/Server.h"
#include "core/desk/Case.h"

namespace redrive::desk {

enum class Action { Retry, Approve, Reject, Dismiss, Restore, Continue, Replay, Rethrow, Abort, Match };
/// The action's bit in Case::offers.
[[nodiscard]] constexpr quint16 offerOf(Action action) {
    return quint16(1U << unsigned(action));
}
enum class Verdict { Ready, Blocked, NeedsDecision, AlreadyDone };
/// Which status colour goes with some words.
enum class Tone { Neutral, Good, Warning, Bad, Info };

/// Why a case has its verdict. Reasons are stored by number: add new ones at the end.
enum class Reason : quint8 {
    // Ready
    FreeKey,
    NewKey,
    RiskAccepted,
    SameKeyAgain,
    CanApprove,
    CanApproveAlike,
    CanReject,
    CanDismiss,
    CanRestore,
    CanRun,
    // Blocked
    DateAhead,
    Dismissed,
    RejectedByChecker,
    HeldByRun,
    AwaitingChecker,
    StillProcessing,
    Unconfirmed,
    OwnedByFlow,
    NoRoute,
    Masked,
    MovesDate,
    NoPermission,
    ReadOnlyNode,
    TooYoung,
    OnlySingly,
    OwnItem,
    ShortOfFunds,
    DecidedElsewhere,
    WrongQueue,
    Forgotten,
    Changed,
    BehindUnknown,
    // Needs a decision
    StoredFailure,
    NeedsEdit,
    KeyHidden,
    KeyMaybeHashed,
    MayBePurged,
    AlikeSucceeded,
    AlikeOpen,
    SkipsChecker,
    // Already done
    Resolved,
    AlreadySo,
    // Of jobs
    CanCloseLoan,
    JobRunning,
    JobMovesDate,
    // Of standing instructions
    CanPay,
    StillShort,
    InstructionOff,
    NotDueYet,
    WholeJobOnly,
    CanRunInstructions,
    WouldPayTwice,
    InactiveAccount,
    // Of transactions
    StepUnderSameKey,
    StepUnderNewKey,
    StepUnderDecidedKey,
    RetryEarly,
    CanContinue,
    CanRethrow,
    CanAbort,
    UnderWay,
    NotInThisState,
    NoSuchStep,
    Ended,
    // Of rejected messages
    CanResubmit,
    CanReread,
    ResubmitAnyway,
    NeedsRepair,
    FileUnfit,
    Returned,
    DeliveredTwice,
    // Of awaited replies
    SameIdAgain,
    MayRunTwice,
    SentTwice,
    CanMatch,
    NothingToMatch,
    OnlyByMatch,
    MayBeAnswered,
    // More of transactions
    FromChosenStep,
    StepGone,
    StepMayBeRenamed,
    EditNotApplied,
    WaitsForPart,
    PartAborted,
    OthersWait,
    CanAbortHeld,
    FlowChanged,
};

/// The risks that an operator has accepted. They are recorded with the run.
struct Decisions {
    bool newKey = false;         ///< Send although no key protects against the sender having redone the work.
    bool evenIfAlike = false;    ///< Only for cases chosen one by one.
    bool withoutChecker = false; ///< Send as a super user, whose commands no checker sees.
    bool repeatEffects = false;  ///< Give new keys to a transaction's finished steps that run again.
    bool evenIfUnknown = false;  ///< Send a request again although it may have been done or answered.
};

[[nodiscard]] Verdict verdictOf(Reason reason);
[[nodiscard]] Tone toneOf(Reason reason);
/// Two or three words for a pill: "Date still ahead".
[[nodiscard]] QString labelOf(Reason reason);
/// One line that holds for every case with this reason: "Sent under their original keys".
[[nodiscard]] QString summaryOf(Reason reason);
/// Full sentences on one case: why, and what to do next.
[[nodiscard]] QString explain(Reason reason, const Case& subject, const client::Server& server, Instant now);
/// The decision that gets past a reason; null unless it needs one.
[[nodiscard]] bool Decisions::* decisionFor(Reason reason);

/// "retry", "needs-decision"
[[nodiscard]] QString nameOf(Action action);
[[nodiscard]] QString nameOf(Verdict verdict);
/// "Retry", "Needs a decision"
[[nodiscard]] QString titleOf(Action action);
/// In the queue's own word, if it has one.
[[nodiscard]] QString titleOf(Action action, Queue queue);
[[nodiscard]] QString titleOf(Verdict verdict);
[[nodiscard]] Tone toneOf(Verdict verdict);
/// What a queue's outlook is about: approving an approval, retrying the rest.
[[nodiscard]] Action mainAction(Queue queue);

struct Tally {
    std::array<int, 4> counts{};
    [[nodiscard]] int operator[](Verdict verdict) const { return counts[size_t(verdict)]; }
    void add(Reason reason, int cases = 1) { counts[size_t(verdictOf(reason))] += cases; }
};

} // namespace redrive::desk
