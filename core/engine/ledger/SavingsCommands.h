#pragma once

#include "core/engine/commands/Command.h"

namespace redrive::engine {

[[nodiscard]] Outcome<JsonObject> createAccount(Execution& execution);
[[nodiscard]] Outcome<JsonObject> approveAccount(Execution& execution);
[[nodiscard]] Outcome<JsonObject> activateAccount(Execution& execution);
[[nodiscard]] Outcome<JsonObject> deposit(Execution& execution);
[[nodiscard]] Outcome<JsonObject> withdraw(Execution& execution);

} // namespace redrive::engine
