#pragma once

#include "core/engine/store/Listing.h"

namespace redrive::engine {

/// The command log as /audits shows it, newest first. Conditions name its table as `c`.
[[nodiscard]] Listing auditListing(bool withBodies);

/// The values that the audit filters can take.
[[nodiscard]] Outcome<QByteArray> auditSearchTemplate(sql::Database& database, bool withStatuses);

} // namespace redrive::engine
