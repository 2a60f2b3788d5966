#pragma once

#include "core/desk/Plan.h"

namespace redrive::desk {

/// For a replay, or a retry from a chosen step: says in the plan which finished steps would run again and which
/// would be passed over, and blocks the cases that have no such step. Asks the engine for its flows.
[[nodiscard]] Result<> describeReruns(Desk& desk, Plan& plan);

} // namespace redrive::desk
