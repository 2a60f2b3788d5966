#include "core/engine/controls/Settings.h"
#include "core/server/Routes.h"

namespace redrive::server {

void addConfigurationRoutes(Routes& routes) {
    routes.get("/configurations",
               [](sql::Database& database, const Request&) { return engine::describeSettings(database); });
    routes.get("/configurations/{id}", [](sql::Database& database, const Request& request) {
        return engine::describeSetting(database, request.id);
    });
    routes.alias("/configurations/{id}", "/configurations/name/{name}", engine::settingId);
}

} // namespace redrive::server
