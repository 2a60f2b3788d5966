#pragma once

#include "core/desk/commands/LogEntry.h"

namespace redrive::desk {

class Index;

/// Turns rows of the command log into cases of Commands and Approvals. A row that comes twice changes nothing.
void applyCommandLog(Index& index, std::vector<LogEntry> entries);

} // namespace redrive::desk
