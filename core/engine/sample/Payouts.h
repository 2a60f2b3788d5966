#pragma once

#include "core/engine/config/Configuration.h"
#include "core/sql/Database.h"

namespace redrive::engine::sample {

/// In the hours before `now`, a wallet provider confirms most payouts. It never answers some, answers others under ids
/// of its own, and reports two errors as plain text.
void awaitPayouts(sql::Database& database, const Configuration& configuration, Instant now);

} // namespace redrive::engine::sample
