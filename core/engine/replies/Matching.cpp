#include "core/engine/replies/Matching.h"

#include "core/domain/Text.h"
#include "core/engine/replies/Strays.h"

namespace redrive::engine::replies {

namespace {

std::unexpected<ApiError> cannotMatch(const QString& code, const QString& message) {
    return refuse(ApiError::plain(409, {"error.msg.reply." + code, message}));
}

/// A reply for a wait that is over matters only if it contradicts what was done without it.
Reception receiveTooLate(WriteScope& scope, flows::TransactionStore& store, const flows::Transaction& transaction,
                         ReplyWait& wait, const Reply& reply) {
    const flows::StepRecord* record = transaction.findRecord(wait.step);
    const bool takenAsDone = record && record->key == wait.key && record->is(flows::StepRecord::Finished);
    const bool saysDone = meaningOf(reply).kind == Meaning::Kind::Completed;
    if (saysDone == takenAsDone) {
        keepReply(scope, store, transaction, wait, reply);
        saveWait(scope.database(), wait);
        return Reception::Repeated;
    }
    keepStray(scope, store, reply,
              (saysDone
                   ? Text::tr("It says that the work was done, but transaction %1 has been ended or sent again.")
                   : Text::tr("It does not say that the work was done, but transaction %1 has gone on as if it was."))
                  .arg(transaction.id));
    return Reception::Unmatched;
}

} // namespace

Reception receive(WriteScope& scope, flows::TransactionStore& store, const Reply& reply) {
    sql::Database& database = scope.database();
    const Meaning meaning = meaningOf(reply);
    if (!meaning.isFinal())
        return Reception::Progress;
    std::optional<ReplyWait> wait = waitFor(database, reply.correlationId);
    if (!wait) {
        keepStray(scope, store, reply,
                  reply.correlationId.isEmpty()
                      ? Text::tr("The reply has no correlation id.")
                      : Text::tr("No request was sent under the correlation id %1.").arg(reply.correlationId));
        return Reception::Unmatched;
    }
    const flows::Transaction transaction = store.find(wait->transaction).value();
    if (wait->reply) {
        const Meaning::Kind known = meaningOf(findReply(database, *wait->reply).value()).kind;
        if (meaning.kind < known && known == Meaning::Kind::Completed) {
            keepStray(scope, store, reply,
                      Text::tr("An earlier reply for transaction %1 said that the work was done.").arg(transaction.id));
            return Reception::Unmatched;
        }
        if (meaning.kind <= known)
            return Reception::Repeated;
    }
    if (const std::optional<ReplyWait> current = currentWait(database, transaction);
        !current || current->id != wait->id)
        return receiveTooLate(scope, store, transaction, *wait, reply);
    keepReply(scope, store, transaction, *wait, reply);
    // While a call is under way its end finds the reply, and the stage tells what that call was.
    if (wait->stage == Stage::Taken)
        wait->stage = Stage::Awaiting;
    saveWait(database, *wait);
    store.resume(wait->transaction, wait->step);
    return Reception::Matched;
}

Outcome<> matchByHand(WriteScope& scope, flows::TransactionStore& store, flows::Transaction& transaction,
                      const flows::Intervention& decision) {
    sql::Database& database = scope.database();
    const std::optional<qint64>& reply = decision.reply;
    std::optional<ReplyWait> wait = currentWait(database, transaction);
    if (!wait || wait->reply || transaction.phase == flows::Phase::Handling ||
        (wait->stage != Stage::Awaiting && wait->stage != Stage::Overdue))
        return cannotMatch("not.awaited", Text::tr("Transaction %1 is not waiting for a reply.").arg(decision.id));
    if (!reply && !wait->suspect)
        return cannotMatch("not.named", Text::tr("No unmatched reply names transaction %1.").arg(decision.id));
    const qint64 id = reply ? *reply : *wait->suspect;
    const std::optional<StoredReply> stray = findReply(database, id);
    if (!stray)
        return refuse(unknownReply(id));
    if (const std::optional<ReplyWait> owner =
            stray->wait ? findWait(database, *stray->wait) : waitFor(database, stray->correlationId))
        return cannotMatch("taken", Text::tr("Reply %1 belongs to transaction %2.").arg(id).arg(owner->transaction));

    database.run("UPDATE replies SET wait_id = ?, matched_by = ?, matched_at = ? WHERE id = ?", wait->id, decision.user,
                 scope.now(), id);
    announceStray(database, id, transaction.id);
    wait->reply = id;
    saveWait(database, *wait);
    store.record(transaction, {flows::Event::Kind::Action, Text::tr("match with reply %1").arg(id), decision.reason,
                               decision.user, decision.key});
    store.record(transaction, eventOfReply(*stray));
    store.save(transaction, flows::Phase::Waiting, scope.now());
    return {};
}

} // namespace redrive::engine::replies
