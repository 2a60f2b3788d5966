#pragma once

#include "core/engine/commands/Command.h"

namespace redrive::engine {

[[nodiscard]] Outcome<JsonObject> createInstruction(Execution& execution);
[[nodiscard]] Outcome<JsonObject> updateInstruction(Execution& execution);
[[nodiscard]] Outcome<JsonObject> deleteInstruction(Execution& execution);

/// Tries again to pay a due date that failed or was missed. A failure is recorded in the instruction's history and
/// named in the answer's `failure`; the command itself succeeds, or that record would be undone with it.
[[nodiscard]] Outcome<JsonObject> retryInstruction(Execution& execution);

} // namespace redrive::engine
