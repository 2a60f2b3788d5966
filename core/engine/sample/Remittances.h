#pragma once

#include "core/engine/config/Configuration.h"
#include "core/sql/Database.h"

namespace redrive::engine::sample {

/// How many of a sample's commands the remittances make. A small sample has none.
[[nodiscard]] qint64 remittanceCommands(qint64 sampleCommands);

/// A partner's float runs dry in the hours before `now`, so that its remittances are parked at their second step.
/// The float is then topped up, and a retry completes them.
void parkRemittances(sql::Database& database, const Configuration& configuration, Instant now);

} // namespace redrive::engine::sample
