#pragma once

#include "core/server/Request.h"

namespace redrive::server {

/// The command log under the filters that /audits and /makercheckers share.
[[nodiscard]] Outcome<engine::Listing> searchAudits(const Request& request);

} // namespace redrive::server
