#include "core/domain/CommandStatus.h"
#include "core/engine/commands/Approvals.h"
#include "core/engine/commands/Audits.h"
#include "core/engine/controls/CheckedPermissions.h"
#include "core/server/Routes.h"
#include "core/server/routes/AuditSearch.h"

namespace redrive::server {

namespace {

/// Only what the caller may check, as in Fineract.
Outcome<QByteArray> listAwaiting(sql::Database& database, const Request& request) {
    if (request.user.role < engine::Role::Operator)
        return JsonArray().text();
    return searchAudits(request).and_then([&](engine::Listing listing) {
        listing.where("c.status <> 1 AND c.status = ?", CommandStatus::AwaitingApproval).orderBy("c.id");
        return request.page(engine::Page::Everything, false).and_then([&](const engine::Page& page) {
            return listing.page(database, page);
        });
    });
}

Write deciding(engine::Decision decision) {
    return [decision](engine::WriteScope& scope, const Request& request) {
        return engine::decide(scope, request.id, decision, request.user);
    };
}

} // namespace

void addMakerCheckerRoutes(Routes& routes) {
    using engine::Decision;
    constexpr auto Checker = engine::Role::Operator;
    routes.get("/makercheckers", listAwaiting);
    routes.get("/makercheckers/searchtemplate",
               [](sql::Database& database, const Request&) { return engine::auditSearchTemplate(database, false); });
    routes.add({"POST", "/makercheckers/{id}?command=approve", deciding(Decision::Approve), Checker});
    routes.add({"POST", "/makercheckers/{id}?command=reject", deciding(Decision::Reject), Checker});
    routes.add({"DELETE", "/makercheckers/{id}", deciding(Decision::Delete), Checker});
    routes.get("/permissions",
               [](sql::Database& database, const Request&) { return engine::describePermissions(database); });
}

} // namespace redrive::server
