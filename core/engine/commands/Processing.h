#pragma once

#include "core/engine/commands/CommandLog.h"

namespace redrive::engine {

/// Takes a command from its key to its answer: replays it, or logs and runs it. The effect and the row's final
/// status belong to the same transaction.
[[nodiscard]] Answer process(WriteScope& scope, const Command& command);

enum class Effect { Keep, HoldForChecker };

/// Runs the handler of row `id` in a savepoint, again after a lock conflict, and undoes all but a kept success.
[[nodiscard]] Ending runHandler(WriteScope& scope, qint64 id, const Command& command, Effect effect);

/// Ends each row that a crash left under processing. Its effect never committed, so its key is freed.
void settleInterrupted(WriteScope& scope);

/// Whether the answer says that the command awaits a checker, and so has done nothing.
[[nodiscard]] bool isHeld(const Answer& answer);

[[nodiscard]] ApiError keyReused(const QString& key);
[[nodiscard]] ApiError underProcessing(const QString& key);

} // namespace redrive::engine
