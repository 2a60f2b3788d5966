#include "core/domain/Text.h"
#include "core/engine/commands/Processing.h"
#include "core/server/Routes.h"

#include <QRegularExpression>

namespace redrive::server {

namespace {

constexpr size_t MostBatchItems = 1000;

ApiError badBatch(int status, const char* rule, const QString& message) {
    return ApiError::plain(status, {QString("error.msg.batch.") + rule, message});
}

/// Replaces each `$.clientId` with that number from the answer to the item referred to.
QByteArray withReferences(const QByteArray& text, const Json& parent) {
    QByteArray filled = text;
    for (const Json& member : parent.children()) {
        if (member.kind() == Json::Kind::Number)
            filled.replace("$." + member.name().toByteArray(), member.raw());
    }
    return filled;
}

class Batch {
public:
    Batch(const Routes& routes, engine::WriteScope& scope, engine::User user)
        : m_routes(routes), m_scope(scope), m_user(std::move(user)) {}

    Answer run(const Json& item) {
        const Outcome<Answer> answer = requestOf(item).and_then([this](Request request) { return serve(request); });
        return m_answers[*item["requestId"].integer()] = answer ? *answer : Answer::of(answer.error());
    }

private:
    [[nodiscard]] Outcome<Request> requestOf(const Json& item) const {
        Json parent;
        if (item["reference"].hasValue()) {
            const auto found = m_answers.constFind(item["reference"].integer().value_or(-1));
            if (found == m_answers.cend() || found->failed() || engine::isHeld(*found))
                return engine::refuse(badBatch(
                    409, "reference.failed", Text::tr("The item that this one refers to did not succeed before it.")));
            parent = Json::parseOrMissing(found->body);
        }
        Request request =
            Request::to(item["method"].bytes().toUpper(), withReferences(item["relativeUrl"].bytes(), parent));
        if (request.segments.startsWith("v1"))
            request.segments.removeFirst();
        const Json body = item["body"];
        request.body = withReferences(body.isObject() ? body.raw().toByteArray() : body.bytes(), parent);
        request.user = m_user;
        for (const Json& header : item["headers"].children()) {
            if (header["name"].bytes().toLower() == "idempotency-key")
                request.key = header["value"].text();
        }
        return request;
    }

    [[nodiscard]] Outcome<Answer> serve(Request& request) const {
        return m_routes.match(request).and_then([&](const Route* route) -> Outcome<Answer> {
            if (const Submit* submit = std::get_if<Submit>(&route->action))
                return engine::Command::make(*submit->type, request.id, request.body, m_user, request.key)
                    .transform([this](const engine::Command& command) { return engine::process(m_scope, command); });
            if (route->inBatch)
                return Answer::of(std::get<Read>(route->action)(m_scope.database(), request));
            return engine::refuse(
                badBatch(400, "item.unsupported", Text::tr("A batch holds commands, and reads of one ledger record.")));
        });
    }

    const Routes& m_routes;
    engine::WriteScope& m_scope;
    engine::User m_user;
    QHash<qint64, Answer> m_answers;
};

JsonObject describeItem(const Json& item, const Answer& answer) {
    JsonArray headers;
    if (answer.replayed)
        headers.add(JsonObject().add("name", "x-served-from-cache").add("value", "true"));
    return JsonObject()
        .add("requestId", item["requestId"].integer())
        .add("statusCode", answer.status)
        .add("headers", headers)
        .add("body", answer.body);
}

Outcome<std::vector<Json>> itemsOf(const Json& body) {
    std::vector<Json> items = body.children();
    if (items.size() > MostBatchItems)
        return engine::refuse(badBatch(413, "too.large",
                                       Text::tr("A batch holds at most %1 items, and this one has %2.")
                                           .arg(countText(MostBatchItems), countText(qint64(items.size())))));
    QSet<qint64> ids;
    for (const Json& item : items) {
        const std::optional<qint64> id = item["requestId"].integer();
        if (!id || ids.contains(*id))
            return engine::refuse(
                badBatch(400, "request.id.invalid", Text::tr("Each item needs a requestId of its own.")));
        ids.insert(*id);
    }
    return items;
}

/// All or nothing: a failure is answered alone, and leaves no row.
JsonArray runEnclosed(Batch& batch, engine::WriteScope& scope, const std::vector<Json>& items) {
    sql::Savepoint everything(scope.database());
    JsonArray answers;
    for (const Json& item : items) {
        Answer answer = batch.run(item);
        if (engine::isHeld(answer))
            answer = Answer::of(badBatch(403, "item.needs.checker",
                                         Text::tr("This item needs a checker, so it cannot share a transaction.")));
        if (answer.failed())
            return JsonArray().add(describeItem(item, answer));
        answers.add(describeItem(item, answer));
    }
    everything.keep();
    return answers;
}

Answer runBatch(const Routes& routes, engine::WriteScope& scope, const Request& request) {
    const auto items = engine::parseBody(request.body, Json::Kind::Array).and_then(itemsOf);
    if (!items)
        return Answer::of(items.error());
    Batch batch(routes, scope, request.user);
    JsonArray answers;
    if (request.flag("enclosingTransaction")) {
        answers = runEnclosed(batch, scope, *items);
        scope.refresh();
    } else {
        for (const Json& item : *items)
            answers.add(describeItem(item, batch.run(item)));
    }
    return {200, answers.text()};
}

} // namespace

void addBatchRoutes(Routes& routes) {
    routes.add({"POST", "/batches", Write(std::bind_front(runBatch, std::cref(routes))), engine::Role::Maker});
}

} // namespace redrive::server
