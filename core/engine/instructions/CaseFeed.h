#pragma once

#include "core/engine/store/Feed.h"

namespace redrive::engine {

inline constexpr auto InstructionChangeCounter = "instruction change";

/// The due dates that failed or were missed, each with its attempts.
[[nodiscard]] Feed instructionCaseFeed(sql::Database& database);

/// The balances of the accounts that have an unpaid due date, by account id, and which of them or of their payees
/// are not active.
[[nodiscard]] QByteArray describeDebtors(sql::Database& database);

} // namespace redrive::engine
