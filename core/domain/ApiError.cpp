#include "core/domain/ApiError.h"

#include "core/domain/Json.h"
#include "core/domain/JsonWriter.h"
#include "core/domain/Text.h"

namespace redrive {

namespace {

ApiProblem readProblem(const Json& json) {
    ApiProblem problem{.code = json["userMessageGlobalisationCode"].text(), .parameter = json["parameterName"].text()};
    for (const char* field : {"defaultUserMessage", "developerMessage", "Exception", "message", "error"}) {
        if (problem.message.isEmpty())
            problem.message = json[field].text();
    }
    for (const Json& argument : json["args"].children())
        problem.arguments << argument["value"].text();
    return problem;
}

JsonObject describe(const QString& code, const QString& message) {
    return JsonObject()
        .add("developerMessage", message)
        .add("defaultUserMessage", message)
        .add("userMessageGlobalisationCode", code);
}

} // namespace

ApiError ApiError::validation(std::vector<ApiProblem> problems) {
    return {400, "validation.msg.validation.errors.exist", "Validation errors exist.", std::move(problems)};
}

ApiError ApiError::domainRule(ApiProblem problem) {
    return {403, "validation.msg.domain.rule.violation", "The request breaks a business rule.", {std::move(problem)}};
}

ApiError ApiError::notFound(ApiProblem problem) {
    return {404, "error.msg.resource.not.found", "The resource does not exist.", {std::move(problem)}};
}

ApiError ApiError::plain(int status, ApiProblem problem) {
    return {status, problem.code, problem.message, {std::move(problem)}};
}

ApiError ApiError::fromAnswer(int status, const QByteArray& body) {
    const Json json = Json::parseOrMissing(body);
    const ApiProblem top = readProblem(json);
    ApiError error{.status = status, .code = top.code, .message = top.message};
    for (const Json& problem : json["errors"].children())
        error.problems.push_back(readProblem(problem));
    if (!json.isObject())
        error.message = QString::fromUtf8(body.left(300)).simplified();
    return error;
}

QByteArray ApiError::envelope() const {
    JsonArray errors;
    for (const ApiProblem& problem : problems) {
        JsonArray arguments;
        for (const QString& argument : problem.arguments)
            arguments.add(JsonObject().add("value", argument));
        errors.add(describe(problem.code, problem.message)
                       .addPresent("parameterName", problem.parameter)
                       .add("args", arguments));
    }
    return describe(code, message).add("httpStatusCode", QString::number(status)).add("errors", errors).text();
}

QString ApiError::summary() const {
    QStringList messages;
    for (const ApiProblem& problem : problems) {
        if (!problem.message.isEmpty())
            messages << problem.message;
    }
    if (!messages.isEmpty())
        return messages.join(' ');
    return message.isEmpty() ? Text::tr("The server answered %1 and gave no reason.").arg(status) : message;
}

QStringList ApiError::specificCodes() const {
    QStringList codes;
    for (const ApiProblem& problem : problems) {
        if (!problem.code.isEmpty() && !codes.contains(problem.code))
            codes << problem.code;
    }
    if (codes.isEmpty() && !code.isEmpty())
        codes << code;
    return codes;
}

} // namespace redrive
