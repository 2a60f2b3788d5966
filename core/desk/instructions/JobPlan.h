#pragma once

#include "core/desk/instructions/Activity.h"
#include "core/desk/instructions/Forecast.h"

namespace redrive::desk {

// Running the whole job is an action of its own. Both functions use the network.

/// What a run now would pay.
[[nodiscard]] Result<Forecast> planJobRun(Desk& desk);
/// Starts the job and waits for its end; nothing if a checker must approve first. Fails with Conflict if what is due
/// is no longer what `plan` shows.
[[nodiscard]] Result<std::optional<InstructionRun>> runInstructionJob(Desk& desk, const Forecast& plan,
                                                                      const QString& reason);

} // namespace redrive::desk
