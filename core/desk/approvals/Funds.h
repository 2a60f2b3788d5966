#pragma once

#include "core/desk/Plan.h"

namespace redrive::desk {

/// Blocks the approvals that their accounts could not pay, taken in the plan's order. An account whose balance
/// cannot be read, or that may be overdrawn, blocks nothing.
[[nodiscard]] Result<> flagShortFunds(Desk& desk, std::vector<PlanItem>& items);

} // namespace redrive::desk
