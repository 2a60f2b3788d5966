#include "core/domain/Text.h"
#include "core/engine/Engine.h"
#include "core/engine/commands/Fields.h"
#include "core/engine/commands/Processing.h"
#include "core/engine/intake/Resubmission.h"
#include "core/server/Routes.h"

namespace redrive::server {
namespace {

namespace intake = engine::intake;

Outcome<QByteArray> listFiles(sql::Database& database, const Request& request) {
    constexpr qint64 UsualFiles = 200;
    return request.page(UsualFiles).and_then([&](const engine::Page& page) {
        return intake::fileListing().page(database, page);
    });
}

Outcome<QByteArray> readIntakeFile(sql::Database& database, const Request& request) {
    return intake::fileListing()
        .where("id = ?", request.id)
        .one(database, {"error.msg.file.unknown", Text::tr("There is no file %1.").arg(request.id), "id"});
}

Outcome<QByteArray> readRejection(sql::Database& database, const Request& request) {
    const std::optional<intake::Rejection> rejection = intake::findRejection(database, request.id);
    if (!rejection)
        return engine::refuse(intake::unknownRejection(request.id));
    const intake::File file = intake::loadFile(database, rejection->fileId);
    return describe(*rejection, file.inbox, file.name)
        .add("bytes", intake::bytesOf(database, request.id).toBase64())
        .text();
}

void resubmitRejection(engine::Engine& engine, const Request& request, const engine::Respond& respond) {
    const Outcome<Json> cells = engine::checkKey(request.key).and_then([&] {
        return engine::parseBody(request.body.isEmpty() ? "{}" : request.body, Json::Kind::Object);
    });
    if (!cells)
        return respond(Answer::of(cells.error()));
    const intake::Resubmission resubmission{request.id,
                                            *cells,
                                            request.user.name,
                                            request.key.value_or(QString()),
                                            request.flag("evenIfReturned"),
                                            request.flag("evenIfDuplicate")};
    engine.writer().write(
        [&engine, resubmission](engine::WriteScope& scope) {
            return resubmit(scope, engine.configuration(), engine.monitor(), resubmission);
        },
        respond);
}

JsonObject resubmitItem(engine::Engine& engine, engine::WriteScope& scope, const Json& item, const QString& user) {
    const intake::Resubmission wanted{item["id"].integer().value_or(0),
                                      item["cells"],
                                      user,
                                      item["key"].text(),
                                      item["evenIfReturned"].boolean() == true,
                                      item["evenIfDuplicate"].boolean() == true};
    const Outcome<> keyed = engine::checkKey(wanted.key.isEmpty() ? std::nullopt : std::optional(wanted.key));
    const Answer answer =
        keyed ? resubmit(scope, engine.configuration(), engine.monitor(), wanted) : Answer::of(keyed.error());
    JsonObject result;
    result.add("id", wanted.id).add("statusCode", answer.failed() ? answer.status : 202);
    return answer.failed() ? result.add("message", ApiError::fromAnswer(answer.status, answer.body).summary()) : result;
}

/// Each item stands alone: one that is refused does not stop the others.
void resubmitMany(engine::Engine& engine, const Request& request, const engine::Respond& respond) {
    constexpr qsizetype MostItems = 10'000;
    const Outcome<Json> body = engine::parseBody(request.body, Json::Kind::Object);
    if (!body)
        return respond(Answer::of(body.error()));
    std::vector<Json> items = (*body)["items"].children();
    if (items.empty() || std::ssize(items) > MostItems)
        return respond(Answer::of(
            ApiError::validation({{"validation.msg.resubmission.items.invalid",
                                   Text::tr("Give from 1 to %1 items.").arg(countText(MostItems)), "items"}})));
    engine.writer().write(
        [&engine, items = std::move(items), user = request.user.name](engine::WriteScope& scope) {
            JsonArray results;
            for (const Json& item : items)
                results.add(resubmitItem(engine, scope, item, user));
            return Answer{200, JsonObject().add("items", results).text()};
        },
        respond);
}

Answer returnRejections(engine::WriteScope& scope, const Request& request) {
    return Answer::of(
        readIntakeFile(scope.database(), request)
            .and_then([&](const QByteArray&) { return engine::parseBody(request.body, Json::Kind::Object); })
            .and_then([&](const Json& body) -> Outcome<QByteArray> {
                std::vector<qint64> ids;
                for (const Json& id : body["ids"].children())
                    ids.push_back(id.integer().value_or(0));
                if (ids.empty() || std::ranges::contains(ids, 0))
                    return engine::refuse(
                        ApiError::validation({{"validation.msg.return.ids.invalid",
                                               Text::tr("ids must list the rejected messages to return."), "ids"}}));
                return JsonObject()
                    .add("ids", JsonArray::of(intake::markReturned(scope, request.id, ids, request.user.name)))
                    .text();
            }));
}

} // namespace

void addIntakeRoutes(Routes& routes) {
    routes.get("/recovery/intake",
               [](sql::Database& database, const Request&) { return intake::describeIntake(database); });
    routes.get("/recovery/intake/files", listFiles);
    routes.get("/recovery/intake/files/{id}", readIntakeFile);
    routes.add({"POST", "/recovery/intake/files/{id}/returns", Write(returnRejections), engine::Role::Operator});
    routes.get("/recovery/rejections/{id}", readRejection);
    routes.add({"POST", "/recovery/rejections/{id}/resubmission", Handle(resubmitRejection), engine::Role::Operator});
    routes.add({"POST", "/recovery/rejections/resubmissions", Handle(resubmitMany), engine::Role::Operator});
    routes.feed("/recovery/rejections/changes", [](sql::Database&, const Request&) { return intake::rejectionFeed(); });
}

} // namespace redrive::server
