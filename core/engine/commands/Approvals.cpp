#include "core/engine/commands/Approvals.h"

#include "core/domain/Text.h"
#include "core/engine/commands/Fields.h"
#include "core/engine/commands/Processing.h"

namespace redrive::engine {

namespace {

Outcome<LoggedCommand> decidable(WriteScope& scope, qint64 id, const User& checker) {
    const std::optional<LoggedCommand> row = CommandLog(scope).find(id);
    if (!row)
        return refuse(ApiError::notFound(unknownId("error.msg.command.id.invalid", Text::tr("command"), id)));
    if (row->status != CommandStatus::AwaitingApproval) {
        const QString number = QString::number(id);
        const QString reason = row->checker.isEmpty()
                                   ? Text::tr("Command %1 is not awaiting approval.").arg(number)
                                   : Text::tr("%1 has already decided command %2.").arg(row->checker, number);
        return refuse(ApiError::notFound({"error.msg.command.id.not.awaiting.approval", reason, "id", {number}}));
    }
    if (row->maker.id == checker.id && !checker.isSuperUser() && !scope.controls().sameMakerChecker)
        return refuse(ApiError::validation(
            {{"error.msg.command.unsupported", Text::tr("A command cannot be checked by its own maker."), "id"}}));
    return *row;
}

Answer approve(WriteScope& scope, const LoggedCommand& row, const User& checker) {
    const Command command{row.type, row.targetId, row.originalKey, row.bytes, Json::parseOrMissing(row.bytes),
                          row.maker};
    const Ending ending = runHandler(scope, row.id, command, Effect::Keep);
    // A fault of the store says nothing about the command, which stays in the queue.
    if (ending.answer.status == 409 || ending.answer.status == 500)
        return ending.answer;
    CommandLog log(scope);
    log.finish(row.id, ending);
    log.decide(row.id, ending.status, checker);
    return ending.answer;
}

} // namespace

Answer decide(WriteScope& scope, qint64 commandId, Decision decision, const User& checker) {
    const Outcome<LoggedCommand> row = decidable(scope, commandId, checker);
    if (!row)
        return Answer::of(row.error());
    if (decision == Decision::Approve)
        return approve(scope, *row, checker);
    CommandLog log(scope);
    const QString number = QString::number(commandId);
    log.reject(commandId,
               Answer::of(ApiError::plain(403, {"error.msg.command.rejected",
                                                Text::tr("%1 rejected command %2.").arg(checker.name, number),
                                                "id",
                                                {number}})),
               decision == Decision::Delete);
    log.decide(commandId, CommandStatus::Rejected, checker);
    return {200, JsonObject().add("commandId", commandId).text()};
}

} // namespace redrive::engine
