#pragma once

#include "core/domain/JsonWriter.h"
#include "core/engine/config/Configuration.h"

namespace redrive::engine::flows {

/// What is doubtful in a flow's policies, given its steps and the configured programs.
[[nodiscard]] QStringList warningsOn(const Flow& flow, const Configuration& configuration);

[[nodiscard]] JsonObject describe(const Step& step);
/// The flow's steps, what becomes of each one's faults in plain words, and the warnings.
[[nodiscard]] JsonObject describe(const Flow& flow, const Configuration& configuration);

} // namespace redrive::engine::flows
