#pragma once

#include "core/client/Connection.h"
#include "core/client/Server.h"
#include "core/desk/Case.h"

namespace redrive::desk {

class Desk;

struct Status {
    client::Server server;
    Instant now; ///< By the server's clock.
    std::optional<Instant> syncedAt;
    /// Rises with each change to cases, runs, the journal or the server's settings.
    qint64 revision = 0;
    /// Cases neither resolved nor dismissed.
    QMap<Queue, int> open;
    qint64 failuresBeforeWindow = 0;
    QDate calendarDay; ///< The tenant's.

    /// How many days the business date is behind the tenant's calendar; negative when it is ahead.
    [[nodiscard]] qint64 daysBehind() const { return server.settings.businessDate.daysTo(calendarDay); }
};

[[nodiscard]] Result<Status> status(Desk& desk);
/// "Sample bank", or the host of a connection with no name.
[[nodiscard]] QString serverTitle(const client::Connection& connection, const client::Account& account);

} // namespace redrive::desk
