#pragma once

#include "core/client/feeds/CommandFeed.h"

namespace redrive::desk {

class Index;

/// Opens the approval of a row that awaits a checker, or closes that of a row that did.
void followApproval(Index& index, const client::CommandRow& row);

} // namespace redrive::desk
