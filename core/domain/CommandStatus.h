#pragma once

namespace redrive {

/// The state of a row in a command log, numbered as Fineract numbers it.
enum class CommandStatus { Invalid, Processed, AwaitingApproval, Rejected, UnderProcessing, Error };

} // namespace redrive
