#pragma once

#include "core/engine/commands/Command.h"

namespace redrive::engine {

/// Every command that the engine runs.
[[nodiscard]] const std::vector<CommandType>& commandTypes();

/// Throws sql::Failure for a pair that this version does not know, which only a damaged store can hold.
[[nodiscard]] const CommandType& commandType(QStringView action, QStringView entity);

/// What /authentication lists for a role.
[[nodiscard]] QStringList permissionsOf(Role role);

} // namespace redrive::engine
