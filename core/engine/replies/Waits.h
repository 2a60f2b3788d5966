#pragma once

#include "core/engine/flows/TransactionStore.h"
#include "core/engine/replies/Reply.h"
#include "core/engine/replies/kafka/Survey.h"

namespace redrive::engine::replies {

/// Stored by number.
enum class Stage {
    Unsent,     ///< No call is under way, and none has been accepted.
    Sending,    ///< The request may have left.
    Awaiting,   ///< Accepted, and within its time.
    Asking,     ///< Out of time: the status address is being asked.
    Probing,    ///< Out of time: Kafka is being looked at.
    Overdue,    ///< With a person.
    Rechecking, ///< A person wants it sent again, and the status address is asked first.
    Taken,      ///< The step has acted on the reply.
};

struct ReplyWait {
    qint64 id = 0;
    QString correlationId;
    qint64 transaction = 0;
    QString step;
    QString key;
    qint64 payloadPrint = 0;
    Instant openedAt;
    Stage stage = Stage::Unsent;
    /// Whether the responder may have had more than one request under the key.
    bool repeated = false;
    /// How often the status address has won it more time.
    int extensions = 0;
    std::optional<Instant> deadline;
    std::optional<Position> position;
    std::optional<qint64> reply;
    /// A stray reply that names its record.
    std::optional<qint64> suspect;
    /// What the status address said.
    QString note;
};

[[nodiscard]] std::optional<ReplyWait> findWait(sql::Database& database, qint64 id);
[[nodiscard]] std::optional<ReplyWait> waitFor(sql::Database& database, const QString& correlationId);
[[nodiscard]] std::vector<ReplyWait> waitsOf(sql::Database& database, qint64 transaction);
/// The wait that a reply could still end: the newest of the transaction's step, if it is under the step's key.
[[nodiscard]] std::optional<ReplyWait> currentWait(sql::Database& database, const flows::Transaction& transaction);
/// Its correlation id is the step's key, with a number if an earlier wait has had that.
[[nodiscard]] ReplyWait openWait(WriteScope& scope, flows::Transaction& transaction);
void saveWait(sql::Database& database, const ReplyWait& wait);

struct StoredReply : Reply {
    qint64 id = 0;
    std::optional<qint64> wait;
};

[[nodiscard]] std::optional<StoredReply> findReply(sql::Database& database, qint64 id);
/// Stores the reply as the wait's, and in the transaction's history. The caller saves the wait.
void keepReply(WriteScope& scope, flows::TransactionStore& store, const flows::Transaction& transaction,
               ReplyWait& wait, const Reply& reply);
[[nodiscard]] flows::Event eventOfReply(const Reply& reply, const QString& note = {});

} // namespace redrive::engine::replies
