#pragma once

#include "core/engine/commands/Command.h"
#include "core/engine/store/Listing.h"

namespace redrive::engine {

enum class GroupLevel { Centre = 1, Group = 2 };

[[nodiscard]] Outcome<JsonObject> createGroup(Execution& execution);
[[nodiscard]] Outcome<JsonObject> createCentre(Execution& execution);

[[nodiscard]] Listing groupListing(GroupLevel level);
[[nodiscard]] ApiProblem unknownGroup(GroupLevel level, qint64 id);

} // namespace redrive::engine
