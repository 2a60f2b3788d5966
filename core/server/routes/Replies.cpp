#include "core/domain/Text.h"
#include "core/engine/Engine.h"
#include "core/engine/replies/Matching.h"
#include "core/engine/replies/ReplyViews.h"
#include "core/server/Routes.h"

namespace redrive::server {

namespace {

namespace replies = engine::replies;

void takeReply(engine::Engine& engine, const Request& request, const engine::Respond& respond) {
    const replies::Reply reply{replies::correlationIdIn(request.correlationId), request.body, request.user.name};
    engine.writer().write(
        [&engine, reply](engine::WriteScope& scope) {
            constexpr std::array Receptions{"matched", "repeated", "progress", "unmatched"};
            engine::flows::TransactionStore store(scope);
            const replies::Reception reception = receive(scope, store, reply);
            engine.monitor().finish(store);
            if (reply.correlationId.isEmpty())
                return Answer::of(ApiError::validation(
                    {{"error.msg.reply.correlation.missing",
                      Text::tr("Send the request's X-Correlation-Id header with the reply."), "X-Correlation-Id"}}));
            return Answer{202, JsonObject().add("reception", Receptions.at(size_t(reception))).text()};
        },
        respond);
}

void reportHealth(engine::Engine& engine, const Request& request, const engine::Respond& respond) {
    engine.replies().doctor().report(request.flag("fresh"), respond);
}

} // namespace

void addReplyRoutes(Routes& routes) {
    routes.add({"POST", "/recovery/replies", Handle(takeReply), engine::Role::Maker});
    routes.add({"GET", "/recovery/health", Handle(reportHealth)});
    routes.get("/recovery/replies/unmatched", [](sql::Database& database, const Request& request) {
        return request.page(100).and_then(
            [&](const engine::Page& page) { return replies::strayListing().page(database, page); });
    });
    routes.feed("/recovery/replies/changes", [](sql::Database&, const Request&) { return replies::strayFeed(); });
    routes.get("/recovery/replies/{id}", [](sql::Database& database, const Request& request) {
        return replies::describeReply(database, request.id);
    });
    routes.get("/recovery/transactions/{id}/replies",
               [](sql::Database& database, const Request& request) -> Outcome<QByteArray> {
                   if (!engine::flows::findTransaction(database, request.id))
                       return engine::refuse(engine::flows::unknownTransaction(request.id));
                   return replies::describeWaits(database, request.id);
               });
}

} // namespace redrive::server
