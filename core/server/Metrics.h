#pragma once

#include "core/engine/Answer.h"
#include "core/server/Traffic.h"
#include "core/sql/Database.h"

namespace redrive::server {

/// This engine's traffic and the store's queues, in Prometheus's text format.
[[nodiscard]] engine::Answer describeMetrics(sql::Database& database, const Traffic& traffic, Instant now);

} // namespace redrive::server
