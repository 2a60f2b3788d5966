#pragma once

#include "core/engine/commands/Command.h"
#include "core/engine/store/Listing.h"

namespace redrive::engine {

[[nodiscard]] Outcome<JsonObject> createClient(Execution& execution);

[[nodiscard]] Listing clientListing();
[[nodiscard]] ApiProblem unknownClient(qint64 id, const QString& field = "id");

} // namespace redrive::engine
