#pragma once

#include "core/domain/Time.h"
#include "core/engine/policies/Fault.h"

#include <QMap>

#include <optional>
#include <vector>

namespace redrive::engine::flows {

/// Stored by number. The monitor collects a transaction when its due time comes.
enum class Phase {
    Queued,     ///< Behind an earlier transaction with its order key.
    New,        ///< Not yet collected.
    Marked,     ///< Marked RETRY.
    Ready,      ///< Its step has no room for another call yet.
    Calling,    ///< A call may have left. If it falls due, the caller is taken for dead.
    Sleeping,   ///< Until its next retry.
    Waiting,    ///< For its children, or for whatever its step awaits.
    Held,       ///< The target holds the command for a checker.
    Handling,   ///< Failed, and an error handler is at work.
    Recovering, ///< Out of retries, until the next round of automatic recovery.
    Parked,     ///< For a person.
    Halted,     ///< Because a sibling is parked.
    Completed = 20,
    Faulted, ///< Ended by a policy, or by a fault that nothing caught.
    Aborted, ///< By an operator.
};

[[nodiscard]] constexpr bool isClosed(Phase phase) {
    return phase >= Phase::Completed;
}
/// Completed, failed or parked: what a waiting caller waits for.
[[nodiscard]] constexpr bool isSettled(Phase phase) {
    return phase >= Phase::Recovering;
}

inline const QString StepMissing = QStringLiteral("flow.step.missing");
inline const QString FlowChanged = QStringLiteral("flow.changed");

/// What a transaction knows of one step. The flags on the key decide whether it may ever be replaced.
struct StepRecord {
    enum Flag {
        Finished = 1,       ///< The step is passed over from now on.
        Applied = 2,        ///< A call under this key succeeded.
        InDoubt = 4,        ///< A call under this key may have had its effect.
        Held = 8,           ///< The target holds a call under this key for a checker.
        Refused = 16,       ///< The last answer proves that nothing happened under this key.
        StoredFailure = 32, ///< The last answer was a failure replayed from the target's cache.
        Varied = 64,        ///< The calls under this key were not all the same, and which of them counted is unknown.
        Unguarded = 128,    ///< It went to a topic, which would take the same key twice.
        Differs = 256,      ///< The last call was not the one that is known to have been applied.
        Continued = 512,    ///< It counts as done without being run, also when the transaction is replayed.
        Handled = 1024,     ///< The error handler has run for a fault of this step.
    };
    static constexpr int MayHaveHappened = Applied | InDoubt | Held;
    QString step;
    QString key;
    int keysUsed = 0;
    int flags = 0;
    qint64 requestPrint = 0;
    QString statusBefore;

    [[nodiscard]] bool is(int anyOf) const { return (flags & anyOf) != 0; }
    void set(Flag flag, bool on = true) { flags = on ? flags | flag : flags & ~flag; }
    /// The next call gets a key that the target has never seen.
    void dropKey();
};

/// How far the automatic handling of the current failure has got.
struct Tries {
    int stepRetries = 0;
    /// By "policy/action".
    QMap<QString, int> policyRetries;
    QString policy;
    /// The action that the condition named, and the one that its chain has reached.
    QString firstAction;
    QString action;
    /// Whether that is a javaAction whose program has yet to answer.
    bool asking = false;
    /// Of automatic recovery.
    int rounds = 0;
    /// Whether news of the step came while its error handler was at work.
    bool overtaken = false;
    /// Whether that handler is to end the transaction.
    bool doomed = false;
};

/// One piece of work on its way through a flow.
struct Transaction {
    qint64 id = 0;
    qint64 version = 0;
    QString flow;
    /// Its skip-until tag: it passes every other step untouched until it gets to this one.
    QString step;
    Phase phase = Phase::New;
    std::optional<Instant> dueAt;
    std::optional<qint64> parent;
    QString orderKey;
    /// Where it came from, such as a file and line.
    QString source;
    QString maker;
    /// Random, so that no other store, and no restored copy of this one, makes the same keys for other work.
    qint64 token = 0;
    Instant startedAt;
    Instant changedAt;
    QByteArray payload;
    /// Whether it has ever needed attention, and so is in the change feed.
    bool noticed = false;

    /// The steps that are its own: see Step::scope.
    QString scope;
    /// Free text that steps set and test.
    QString status;
    /// What steps have added, as JSON by name. Templates look here before the payload.
    QMap<QString, QByteArray> fields;
    std::vector<StepRecord> records;
    int calls = 0;
    int failures = 0;
    /// The last one, without its detail.
    policies::Fault fault;
    /// Of an awaited reply: the name of a Diagnosis, and what it rests on.
    QString diagnosis;
    QString evidence;
    Tries tries;
    /// Replays by a policy and rounds of an error handler. Only an operator resets them.
    int loops = 0;
    /// The last operator's action, which its key may repeat.
    QString actionKey;
    QString actionUser;
    /// The version at which a checker's hold began; 0 while there is none.
    qint64 heldAt = 0;
    /// Whether an operator has ever replaced its payload.
    bool edited = false;
    /// Until an operator decides: the print of the Layout that it ran under, if its flow has changed since. Else 0.
    qint64 formerLayout = 0;

    /// What operators act on. Asking after a held command changes nothing that they see, so it does not count.
    [[nodiscard]] qint64 shownVersion() const { return heldAt > 0 ? heldAt : version; }
    [[nodiscard]] Phase shownPhase() const { return heldAt > 0 ? Phase::Held : phase; }
    /// Whether a change of configuration has stopped it, so that only an operator may move it.
    [[nodiscard]] bool isStranded() const {
        return formerLayout != 0 || (phase == Phase::Parked && fault.code == StepMissing);
    }
    [[nodiscard]] const StepRecord* findRecord(const QString& stepName) const;
    /// Made if there is none. Valid until the next one is made.
    StepRecord& record(const QString& stepName);
    /// The idempotency key of the current step. It is stored with the transaction before any call leaves.
    const QString& key();

    [[nodiscard]] QByteArray packProgress() const;
    void unpackProgress(QByteArrayView packed);
};

/// "parked"
[[nodiscard]] const char* nameOf(Phase phase);
/// "NEW", "IN_PROGRESS", "COMPLETED" or "ERROR"
[[nodiscard]] const char* statusOf(Phase phase);
/// Oracle's name: "open.faulted"
[[nodiscard]] const char* stateOf(Phase phase);
/// "HAS_ERROR", "RETRY", "ABORTED" or empty.
[[nodiscard]] const char* errorStatusOf(Phase phase);

} // namespace redrive::engine::flows
