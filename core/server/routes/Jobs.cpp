#include "core/engine/controls/Jobs.h"

#include "core/server/Routes.h"

namespace redrive::server {

namespace {

Outcome<QByteArray> listJobRuns(sql::Database& database, const Request& request) {
    return engine::jobRunListing(request.id).and_then([&](engine::Listing listing) {
        return request.order(listing, {{"id", "version"}, {"version", "version"}})
            .and_then([&] { return request.page(engine::Page::Everything); })
            .and_then([&](const engine::Page& page) { return listing.page(database, page); });
    });
}

} // namespace

void addJobRoutes(Routes& routes) {
    routes.get("/jobs", [](sql::Database& database, const Request&) { return engine::describeJobs(database); });
    routes.get("/jobs/{id}", [](sql::Database& database, const Request& request) {
        return engine::describeJob(database, request.id);
    });
    routes.get("/jobs/{id}/runhistory", listJobRuns);
    routes.alias("/jobs/{id}", "/jobs/short-name/{name}", engine::jobId);
    routes.get("/scheduler", [](sql::Database& database, const Request&) {
        return JsonObject().add("active", engine::isSchedulerActive(database)).text();
    });
}

} // namespace redrive::server
