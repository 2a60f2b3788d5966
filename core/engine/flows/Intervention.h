#pragma once

#include "core/engine/Answer.h"
#include "core/engine/flows/FaultHandling.h"
#include "core/engine/flows/Passage.h"

namespace redrive::engine::flows {

enum class Deed { Retry, Continue, Replay, Rethrow, Abort, Match };

/// In the order of the enum: "retry", …
[[nodiscard]] const QStringList& deedNames();
/// What an operator may do to a transaction in this state.
[[nodiscard]] std::vector<Deed> deedsFor(const Transaction& transaction);

/// An operator's action on one transaction.
struct Intervention {
    qint64 id = 0;
    /// The version that the operator saw. Any other is refused, so of two operators only one wins.
    qint64 version = 0;
    Deed deed = Deed::Retry;
    QString user;
    QString reason;
    /// Sending the same action again under this key does nothing more.
    QString key;

    // For a retry or a replay:
    QString from;
    /// Empty to keep it.
    QByteArray payload;
    /// The decision to get past a failure that the target replays.
    bool newKey = false;
    /// The decision to give new keys to the finished steps that run again.
    bool repeatEffects = false;
    /// The decision to start from another step although one that it went through is no longer configured.
    bool evenIfUnknown = false;

    /// For a match: the stray reply, if it is not the one that the diagnosis shows.
    std::optional<qint64> reply;
};

/// Returns the transaction's new version. A refusal changes nothing.
[[nodiscard]] Outcome<qint64> intervene(WriteScope& scope, TransactionStore& store, Passage& passage,
                                        const Configuration& configuration, const Intervention& intervention);

[[nodiscard]] ApiError unknownTransaction(qint64 id);

} // namespace redrive::engine::flows
