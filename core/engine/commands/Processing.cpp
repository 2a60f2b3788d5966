#include "core/engine/commands/Processing.h"

#include "core/domain/Recoverability.h"
#include "core/domain/Text.h"
#include "core/engine/store/Retired.h"

namespace redrive::engine {

namespace {

constexpr int TriesOnLockConflict = 3;

/// Nothing happened and the request was not at fault, so the same key may try again.
ApiError passingFailure(int status, const QString& code, const QString& message) {
    ApiError error = ApiError::plain(status, {code, message});
    error.recoverableByNature = true;
    return error;
}

Outcome<JsonObject> handleOnce(const CommandType& type, Execution& execution, Effect effect) {
    sql::Savepoint savepoint(execution.database());
    // Caught inside the savepoint, which then throws if the failure took the whole transaction with it.
    try {
        Outcome<JsonObject> result = type.handle(execution);
        if (result && effect == Effect::Keep)
            savepoint.keep();
        return result;
    } catch (const sql::Failure& failure) {
        const QString reason = QString::fromUtf8(failure.what());
        qWarning("%s failed. %s", qUtf8Printable(type.permission()), failure.what());
        if (failure.kind() == sql::Failure::Kind::Transient)
            return refuse(passingFailure(409, "error.msg.platform.service.lock.conflict", reason));
        return refuse(passingFailure(500, "error.msg.platform.storage.failure", reason));
    }
}

Subject merged(const Subject& made, const Subject& known) {
    const auto either = [&](std::optional<qint64> Subject::* id) { return made.*id ? made.*id : known.*id; };
    return {either(&Subject::resourceId), either(&Subject::clientId), either(&Subject::groupId),
            either(&Subject::savingsId), known.currency};
}

/// Writes the row once and waits for no answer to that, which is most of a command's time on PostgreSQL.
Answer processUnderFreeKey(WriteScope& scope, const Command& command) {
    CommandLog log(scope);
    Ending ending = runHandler(scope, 0, command, Effect::Keep);
    log.add(command, ending);
    if (ending.recoverable)
        log.freeKey(log.holderOf(*command.type, command.key).value().id, *command.type, command.key);
    return std::move(ending.answer);
}

Answer answerRepeat(const LoggedCommand& holder, const Command& command) {
    if (holder.status == CommandStatus::UnderProcessing)
        return Answer::of(underProcessing(command.key));
    if (holder.targetId != command.targetId || !isSameBody(holder.bytes, command.bytes))
        return Answer::of(keyReused(command.key));
    Answer answer = holder.answer;
    answer.replayed = true;
    return answer;
}

} // namespace

Answer process(WriteScope& scope, const Command& command) {
    CommandLog log(scope);
    const CommandType& type = *command.type;
    const bool held = !command.maker.isSuperUser() && scope.controls().needsChecker(type.permission());
    // A hold needs its row's id first, and a control may log commands of its own.
    if (!held && type.area == CommandType::Area::Ledger && scope.freeKeys().value(command.key))
        return processUnderFreeKey(scope, command);
    std::optional<qint64> id = log.claim(command);
    if (!id) {
        const LoggedCommand holder = log.holderOf(type, command.key).value();
        if (holder.originalKey == command.key)
            return answerRepeat(holder, command);
        // The caller's own key is "abc_RE1", the name that we gave to a failure of "abc". That row moves aside.
        if (!log.freeKey(holder.id, type, holder.originalKey))
            return Answer::of(keyReused(command.key));
        log.announce(holder.id);
        id = log.claim(command);
    }
    Ending ending = runHandler(scope, *id, command, held ? Effect::HoldForChecker : Effect::Keep);
    log.finish(*id, ending);
    if (ending.recoverable)
        log.freeKey(*id, type, command.key);
    return std::move(ending.answer);
}

Ending runHandler(WriteScope& scope, qint64 id, const Command& command, Effect effect) {
    const CommandType& type = *command.type;
    const std::optional<qint64> target = command.targetId > 0 ? std::optional(command.targetId) : std::nullopt;
    for (int tries = 1;; ++tries) {
        Execution execution{scope, command.maker, command.targetId, command.body, {.resourceId = target}};
        const Outcome<JsonObject> result = handleOnce(type, execution, effect);
        if (type.area == CommandType::Area::Controls)
            scope.refresh();
        const Subject& subject = execution.subject;
        if (result && effect == Effect::Keep)
            return {CommandStatus::Processed, {type.successStatus, result->text()}, merged(execution.made, subject)};
        if (!result && result.error().status == 409 && tries < TriesOnLockConflict)
            continue;
        if (!result)
            return {CommandStatus::Error, Answer::of(result.error()), subject,
                    isRecoverable(result.error(), scope.controls().recoverableCodes)};
        const JsonObject hold =
            JsonObject().add("commandId", id).addPresent("resourceId", target).add("rollbackTransaction", true);
        return {CommandStatus::AwaitingApproval, {200, hold.text()}, subject};
    }
}

void settleInterrupted(WriteScope& scope) {
    CommandLog log(scope);
    for (const qint64 id : log.underProcessing()) {
        const LoggedCommand row = log.find(id).value();
        const ApiError error = passingFailure(503, "error.msg.command.interrupted",
                                              Text::tr("The engine stopped before this command had any effect."));
        log.finish(id, {CommandStatus::Error, Answer::of(error)});
        log.freeKey(id, *row.type, row.originalKey);
        log.announce(id);
    }
}

bool isHeld(const Answer& answer) {
    return Json::parseOrMissing(answer.body)["rollbackTransaction"].boolean() == true;
}

ApiError keyReused(const QString& key) {
    return ApiError::plain(422, {"error.msg.idempotency.key.reused",
                                 Text::tr("The idempotency key %1 was already used for a different request.").arg(key),
                                 "Idempotency-Key",
                                 {key}});
}

ApiError underProcessing(const QString& key) {
    return ApiError::plain(409, {"error.msg.command.under.processing",
                                 Text::tr("A request with the idempotency key %1 is still running.").arg(key),
                                 "Idempotency-Key",
                                 {key}});
}

} // namespace redrive::engine
