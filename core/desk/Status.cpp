#include "core/desk/Status.h"

#include "core/desk/Desk.h"
#include "core/desk/index/Index.h"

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
        for (const Case& each : index.cases().all())
            open[size_t(each.queue)] += each.isListed(status.now) && !isClosed(each.state(status.now)) ? 1 : 0;
        for (const Queue queue : AllQueues)
            status.open[queue] = open[size_t(queue)];
        return status;
    });
}

} // namespace redrive::desk
