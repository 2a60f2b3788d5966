#pragma once

#include "core/engine/commands/Command.h"
#include "core/engine/store/Listing.h"

namespace redrive::engine {

[[nodiscard]] Outcome<JsonObject> createTransfer(Execution& execution);

/// Conditions name the transfers as `t`.
[[nodiscard]] Listing transferListing();

} // namespace redrive::engine
