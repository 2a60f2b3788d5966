#include "core/engine/commands/Audits.h"

#include "core/domain/Text.h"
#include "core/engine/commands/Fields.h"
#include "core/server/Routes.h"
#include "core/server/routes/AuditSearch.h"

namespace redrive::server {

namespace {

constexpr qint64 UnpagedAudits = 200;

Outcome<QByteArray> listAudits(sql::Database& database, const Request& request) {
    Outcome<engine::Listing> listing = searchAudits(request);
    if (!listing)
        return engine::refuse(listing.error());
    const bool paged = request.flag("paged");
    return request
        .order(*listing, {{"id", "c.id"},
                          {"actionName", "c.action_name"},
                          {"entityName", "c.entity_name"},
                          {"resourceId", "c.resource_id"},
                          {"madeOnDate", "c.made_at"},
                          {"checkedOnDate", "c.checked_at"},
                          {"clientId", "c.client_id"},
                          {"clientName", "l.display_name"},
                          {"groupName", "g.name"},
                          {"savingsAccountNo", "c.savings_id"},
                          {"maker", "m.name"},
                          {"checker", "k.name"},
                          {"processingResult", "c.status"}})
        .and_then([&] { return request.page(paged ? engine::Page::Everything : UnpagedAudits, paged); })
        .and_then([&](const engine::Page& page) { return listing->page(database, page); });
}

} // namespace

void addAuditRoutes(Routes& routes) {
    routes.get("/audits", listAudits);
    routes.get("/audits/searchtemplate",
               [](sql::Database& database, const Request&) { return engine::auditSearchTemplate(database, true); });
    routes.get("/audits/{id}", [](sql::Database& database, const Request& request) {
        return engine::auditListing(true)
            .where("c.id = ?", request.id)
            .one(database, engine::unknownId("error.msg.command.id.invalid", Text::tr("command"), request.id));
    });
}

} // namespace redrive::server
