#pragma once

#include "core/engine/commands/Command.h"

namespace redrive::engine {

enum class Decision { Approve, Reject, Delete };

/// A checker's decision on a command that awaits one. An approval runs the stored body on the same row.
[[nodiscard]] Answer decide(WriteScope& scope, qint64 commandId, Decision decision, const User& checker);

} // namespace redrive::engine
