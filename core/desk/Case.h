#pragma once

#include "core/domain/Amount.h"
#include "core/domain/SharedText.h"
#include "core/domain/Time.h"

#include <array>
#include <functional>
#include <optional>
#include <vector>

namespace redrive::desk {

enum class Queue { Commands, Approvals, Jobs, Instructions, Transactions, Rejections };
inline constexpr std::array AllQueues{Queue::Commands,     Queue::Approvals,    Queue::Jobs,
                                      Queue::Instructions, Queue::Transactions, Queue::Rejections};

enum class CaseState { Open, Retrying, AwaitingApproval, Unknown, Resolved, Dismissed };
inline constexpr std::array AllCaseStates{CaseState::Open,    CaseState::Retrying, CaseState::AwaitingApproval,
                                          CaseState::Unknown, CaseState::Resolved, CaseState::Dismissed};

/// "commands", "awaiting-approval": the words of filters and scripts.
[[nodiscard]] QString nameOf(Queue queue);
[[nodiscard]] QString nameOf(CaseState state);
[[nodiscard]] std::optional<Queue> queueNamed(const QString& name);
/// "Commands", "Awaiting approval"
[[nodiscard]] QString titleOf(Queue queue);
[[nodiscard]] QString titleOf(CaseState state);

/// This desk's handle on a case, for good. Users see `Case::id`, which every desk shares.
enum class CaseRef : qint32 { None };
using CaseRefs = std::vector<CaseRef>;
enum class RunId : qint64 { None };
enum class ItemId : qint64 { None };
/// A hash of what makes two commands look alike, share a key or touch one account.
enum class Print : qint64 { None };

/// Where the server's own record leaves a case.
enum class Standing : quint8 {
    Open,
    Processing,
    AwaitingChecker,
    Done,
    Rejected,
    FailedAtApproval, ///< Of an approval; its command is a case in Commands.
    Forgotten,        ///< The server's log was replaced, and has not shown this case again.
};

/// What sending a case's request again means for its key. After a transaction's step was Refused, the
/// engine gives it a new one. An Unguarded one went to a topic, which checks no key.
enum class KeyUse : quint8 { Free, MaybeHashed, HoldsFailure, Hidden, Refused, Unguarded };

/// Why Redrive will not send a case. Those of standing instructions, from SwitchedOff on, can pass.
enum class Obstacle : quint8 {
    None,
    NoRoute,
    Masked,
    OwnedByFlow,
    MovesDate,
    SwitchedOff,
    ShortOfFunds,
    InactiveAccount
};

/// All that lists, counts and verdicts need to know of a case. Every case is held in memory in this form.
struct Case {
    CaseRef ref = CaseRef::None;
    Queue queue = Queue::Commands;
    QString id;

    // From the server.
    Standing standing = Standing::Open;
    KeyUse keyUse = KeyUse::Free;
    Obstacle obstacle = Obstacle::None;
    bool needsEdit = false;   ///< The same payload would fail the same way.
    bool keyTaken = false;    ///< A request for another target holds the sender's key.
    bool running = false;     ///< Of a job or a transaction: the server is at work on it.
    quint16 offers = 0;       ///< Of a transaction: a bit for each Action that its state allows.
    bool returned = false;    ///< Of a rejected message: it went back to its sender.
    bool unanswered = false;  ///< Of a transaction: no reply has told whether its request was done.
    bool flowChanged = false; ///< Of a transaction: steps that it had reached are no longer as they were.
    int attempts = 0;
    int failures = 0;
    qint64 firstAttempt = 0;
    qint64 lastAttempt = 0;
    Instant firstAt;
    Instant lastAt;
    std::optional<Instant> closedAt;
    std::optional<Instant> dueAt; ///< When the server will next try by itself.
    QList<Instant> retries;       ///< When each attempt after the first was made.
    SharedText cause;             ///< The error code; for an approval, the command's permission.
    SharedText causeTitle;        ///< The same in plain words.
    SharedText codes;             ///< What the recoverable list would need to hold, comma-separated.
    SharedText command;           ///< "Create client"
    SharedText permission;        ///< "CREATE_CLIENT"
    QString subject;              ///< "EXT-20924", "Account 17"
    QString customer;
    SharedText maker;
    SharedText currency;
    std::optional<Amount> amount;
    QDate effectiveDate; ///< The business date that the request needs, and is booked on.
    Print key{};
    Print target{};
    Print request{}; ///< Of the key, route and payload that a retry would start from.
    Print firstLook{};
    Print lastLook{};
    std::array<Print, 2> accounts{};

    // From this desk.
    SharedText owner;
    std::optional<Instant> dismissedAt;
    /// When the server answered this desk that the work was done, which its feed may not show.
    std::optional<Instant> confirmedAt;
    RunId heldBy = RunId::None;
    Print editedLook{};
    Print editedTarget{};
    /// A request that left with no answer while `doubtAttempt` was the last attempt.
    ItemId doubtItem = ItemId::None;
    qint64 doubtAttempt = 0;
    Instant doubtAt;

    [[nodiscard]] bool isInDoubt() const {
        return doubtItem != ItemId::None && standing == Standing::Open && doubtAttempt == lastAttempt && !confirmedAt;
    }
    /// `now` is the server's time, here and throughout the desk.
    [[nodiscard]] CaseState state(Instant now) const;
    /// False for a command that never failed and is not stuck: it is known only as a look-alike of others.
    [[nodiscard]] bool isListed(Instant now) const;
    /// When it was resolved, rejected or dismissed; nothing while it is not.
    [[nodiscard]] std::optional<Instant> endedAt() const;
};

/// One of a case's texts, such as `&Case::maker`.
using CaseText = std::function<const QString&(const Case&)>;

/// A command under processing for longer than this has an unknown outcome.
inline constexpr Duration StuckAfter = std::chrono::minutes(1);

/// How long a request with no answer is taken to be running still, where no key guards against a second one.
inline constexpr Duration MayStillRunFor = std::chrono::minutes(5);

[[nodiscard]] constexpr bool isClosed(CaseState state) {
    return state == CaseState::Resolved || state == CaseState::Dismissed;
}

} // namespace redrive::desk
