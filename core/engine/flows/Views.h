#pragma once

#include "core/engine/config/Configuration.h"
#include "core/engine/store/Feed.h"

namespace redrive::engine::flows {

/// A transaction's state and payload, as the REST API shows it.
[[nodiscard]] JsonObject describe(const Transaction& transaction);
/// The same with its steps, its relatives and its history.
[[nodiscard]] JsonObject describeFully(sql::Database& database, const Configuration& configuration,
                                       const Transaction& transaction);

/// The transactions that have ever failed or been held.
[[nodiscard]] Feed transactionFeed();
/// The same, with only the outcome of one that completed after an operator's action: a desk has seen the rest.
[[nodiscard]] Feed briefTransactionFeed(sql::Database& database);

} // namespace redrive::engine::flows
