#include "core/desk/runs/Reply.h"

#include "core/domain/ApiError.h"
#include "core/domain/Text.h"

namespace redrive::desk {

Reply replyOf(const client::Answer& answer) {
    using enum Reply::Kind;
    const auto unsure = [](Reply::Kind kind, const QString& why) {
        return Reply{kind, {ErrorCode::OutcomeUnknown, why}};
    };
    if (answer.delivery != client::Answer::Delivery::Answered)
        return {answer.delivery == client::Answer::Delivery::NotSent ? NotRun : Lost, answer.problem};
    if (answer.status == 202)
        return unsure(Busy, Text::tr("The server accepted it, and has not said how it ended."));
    if (answer.isOk()) {
        const Json body = Json::parseOrMissing(answer.body);
        if (!body.isObject())
            return unsure(Lost, Text::tr("The answer was not the server's own; a proxy may have given it."));
        if (body["rollbackTransaction"].boolean() == true)
            return {Held};
        // The engine's way to say that a command recorded a failure, which an error status would have undone.
        if (const Json failure = body["failure"]; failure.isObject())
            return {Refused, {ErrorCode::Refused, failure["message"].text()}};
        return answer.replayed ? unsure(Replayed, Text::tr("The server replayed an earlier success under this key."))
                               : Reply{Done};
    }
    // A 425 comes first: it carries the cache header, and its body is the request itself.
    const ApiError refusal = ApiError::fromAnswer(answer.status, answer.body);
    if (answer.status == 425 || refusal.code == "error.msg.command.under.processing")
        return unsure(Busy, Text::tr("Another request under this key is still under processing."));
    Error problem = answer.error();
    if (answer.replayed)
        return {Refused,
                {ErrorCode::Refused, Text::tr("The server replayed a stored failure: %1").arg(refusal.summary())}};
    // A proxy can answer 503 after passing the request on. Only the server's own proves that nothing ran.
    const bool mayHaveRun = refusal.code == CommitInDoubt || refusal.code.isEmpty();
    if (answer.status >= 500 && (answer.status != 503 || mayHaveRun))
        return {Lost, std::move(problem)};
    const bool away = problem.code == ErrorCode::Unavailable || problem.code == ErrorCode::SignIn;
    return {away ? NotRun : Refused, std::move(problem)};
}

} // namespace redrive::desk
