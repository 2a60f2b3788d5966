#pragma once

#include "core/client/feeds/CommandFeed.h"
#include "core/desk/Controls.h"

namespace redrive::desk {

class Index;

/// Keeps a success that changed the business date or a setting.
void noteLoggedChange(Index& index, const client::CommandRow& row);
/// Newer Fineracts keep date changes out of the command log, so there the change is noted when it is seen.
void noteUnloggedDateChange(Index& index);

[[nodiscard]] std::vector<ServerChange> changesBetween(Index& index, Instant from, Instant to);

} // namespace redrive::desk
