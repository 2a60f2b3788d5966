#include "core/desk/Status.h"

#include "core/desk/Desk.h"
#include "core/desk/index/Index.h"
#include "core/domain/Text.h"

namespace redrive::desk {

Result<Status> status(Desk& desk) {
    return desk.read([](Index& index) {
        Status status{.server = index.server(),
                      .now = index.now(),
                      .syncedAt = index.syncedAt(),
                      .revision = index.revision(),
                      .failuresBeforeWindow = index.fact("feed.failuresBefore").toLongLong()};
        status.calendarDay = wallTime(status.now, status.server.account.timeZone).date();
        std::array<int, AllQueues.size()> open{};
        index.cases().forEachListed(
            status.now, [&](const Glance& each) { open[size_t(each.queue)] += isClosed(each.state) ? 0 : 1; });
        for (const Queue queue : AllQueues)
            status.open[queue] = open[size_t(queue)];
        return status;
    });
}

QString serverTitle(const client::Connection& connection, const client::Account& account) {
    if (!connection.name.isEmpty())
        return connection.name;
    if (connection.embedded)
        return account.sample ? Text::tr("Sample bank") : Text::tr("Embedded engine");
    return connection.url.authority();
}

} // namespace redrive::desk
