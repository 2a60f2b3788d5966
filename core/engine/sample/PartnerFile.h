#pragma once

#include "core/engine/config/Configuration.h"

namespace redrive::engine::sample {

/// How many commands `takePartnerFile` adds to a sample of this size: one for each good row.
[[nodiscard]] qint64 partnerFileCommands(qint64 sampleCommands);

/// Takes a partner's file of deposits, with a bad row for every four good ones, through the sample's own inbox and
/// flow.
[[nodiscard]] Result<> takePartnerFile(const QString& storeFolder, const QString& dataFolder,
                                       const Configuration& configuration, qint64 goodRows, Instant now);

} // namespace redrive::engine::sample
