#pragma once

#include "core/desk/Cases.h"
#include "core/domain/JsonWriter.h"

namespace redrive::ctl {

/// A case as `list` and `show` print it: with the number of its attempts, or with the attempts.
[[nodiscard]] JsonObject caseJson(const desk::CaseRow& row, const std::optional<JsonArray>& attempts = {});
[[nodiscard]] JsonObject totalsJson(const Totals& totals);
/// "2027-01-02 00:12:04 WAT"
[[nodiscard]] QString timeText(Instant instant, const QTimeZone& zone);

} // namespace redrive::ctl
