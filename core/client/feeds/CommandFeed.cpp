#include "core/client/feeds/CommandFeed.h"

#include "core/client/Api.h"
#include "core/client/feeds/AuditLog.h"
#include "core/client/feeds/EngineFeed.h"
#include "core/client/feeds/LogFeed.h"
#include "core/client/feeds/ReportLog.h"
#include "core/client/feeds/TenantCheck.h"

namespace redrive::client {

namespace {

Result<std::unique_ptr<CommandLog>> openLog(Api& api, const Account& account) {
    if (account.feed == FeedKind::Sql) {
        auto log = std::make_unique<SqlLog>(api.connection().sqlUrl, api.secrets().sqlPassword);
        if (const Result<> same = checkSameTenant(api, account, *log); !same)
            return fail(same.error());
        return log;
    }
    if (account.feed == FeedKind::Report)
        return std::make_unique<ReportLog>(api);
    return std::make_unique<AuditLog>(api);
}

} // namespace

Result<std::unique_ptr<CommandFeed>> openFeed(Api& api, const Account& account) {
    if (account.feed == FeedKind::Engine)
        return std::make_unique<EngineFeed>(api);
    Result<Routes> routes = Routes::load(api.connection().routesFile);
    if (!routes)
        return fail(routes.error());
    Result<std::unique_ptr<CommandLog>> log = openLog(api, account);
    if (!log)
        return fail(log.error());
    return std::make_unique<LogFeed>(
        std::move(*log), std::move(*routes),
        LogFeed::Options{account.feed, api.connection().windowDays, account.mayRenameKeys});
}

} // namespace redrive::client
