#include "core/domain/PrivateFiles.h"
#include "core/engine/commands/ChangeFeed.h"
#include "core/engine/store/Store.h"
#include "core/server/Routes.h"

namespace redrive::server {

void addRecoveryRoutes(Routes& routes, const Clock& clock) {
    routes.get("/recovery/info", [clock](sql::Database& database, const Request&) {
        const engine::StoreInfo store = engine::storeInfo(database);
        return JsonObject()
            .add("product", "redrive")
            .add("version", REDRIVE_VERSION)
            .add("storeId", store.uuid)
            .add("timeZone", store.zone.id())
            .add("sample", store.sample)
            .add("now", epochMs(clock()))
            .text();
    });
    routes.feed("/recovery/commands/changes",
                [](sql::Database& database, const Request&) { return engine::commandFeed(database); });
    routes.get("/recovery/openapi.json", [](sql::Database&, const Request&) {
        return readFile(":/openapi.json").transform_error([](const Error& error) {
            return engine::unavailable(error.message);
        });
    });
}

} // namespace redrive::server
