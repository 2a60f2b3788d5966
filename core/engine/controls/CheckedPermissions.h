#pragma once

#include "core/engine/commands/Command.h"

namespace redrive::engine {

/// The permissions that are flagged for maker-checker, whether or not that is on.
[[nodiscard]] QSet<QString> checkedPermissions(sql::Database& database);
[[nodiscard]] QByteArray describePermissions(sql::Database& database);

[[nodiscard]] Outcome<JsonObject> updateCheckedPermissions(Execution& execution);

} // namespace redrive::engine
