#pragma once

#include "core/domain/Result.h"
#include "core/engine/policies/Fault.h"

#include <functional>

namespace redrive::engine::policies {

using FaultTest = std::function<bool(const Fault&)>;

/// Reads the XPath that conditions use: `$fault.part` with `/child` steps, strings, numbers, comparisons, and, or,
/// not(), contains(), starts-with(), true() and false(). Anything else is refused by name.
///
/// `$fault.code` holds both the HTTP status and the error code, and a test passes if either fits. `summary` and
/// `message` are the fault's words, `status` the status, and `detail` the answer; other names look into the answer.
[[nodiscard]] Result<FaultTest> parseFaultTest(const QString& text);

} // namespace redrive::engine::policies
