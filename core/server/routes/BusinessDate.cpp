#include "core/domain/Text.h"
#include "core/engine/controls/BusinessDates.h"
#include "core/server/Routes.h"

namespace redrive::server {

void addBusinessDateRoutes(Routes& routes) {
    routes.get("/businessdate", [](sql::Database& database, const Request&) {
        return engine::businessDateListing().page(database, {.counted = false});
    });
    routes.get("/businessdate/{name}", [](sql::Database& database, const Request& request) {
        return engine::businessDateListing()
            .where("type = ?", request.name)
            .one(database,
                 {"error.msg.businessdate.not.found", Text::tr("There is no date of the type %1.").arg(request.name)});
    });
}

} // namespace redrive::server
