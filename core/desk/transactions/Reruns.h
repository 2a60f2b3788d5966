#pragma once

#include "core/desk/Plan.h"

namespace redrive::desk {

/// Blocks the cases whose step the engine does not have. For a replay, or a retry from a chosen step, it also says in
/// the plan which finished steps would run again and which would be passed over. Asks the engine for its flows.
[[nodiscard]] Result<> describeReruns(Desk& desk, Plan& plan);

} // namespace redrive::desk
