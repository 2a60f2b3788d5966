#pragma once

#include "core/client/feeds/SqlLog.h"

namespace redrive::client {

/// Refuses a database whose commands are not those that the server shows: retrying one tenant's failures on another
/// would pay the wrong people. A user who cannot read the audit trail has nothing to compare with.
[[nodiscard]] Result<> checkSameTenant(Api& api, const Account& account, SqlLog& log);

} // namespace redrive::client
