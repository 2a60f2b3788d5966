#pragma once

#include "core/engine/sample/SampleBank.h"
#include "core/sql/Database.h"

namespace redrive::engine::sample {

/// Fills a new store with thirty days and the night on which the business date stayed behind, up to `now`.
void liveAMonth(sql::Database& database, const SampleOptions& options, Instant now);

} // namespace redrive::engine::sample
