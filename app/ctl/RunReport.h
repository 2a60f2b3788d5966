#pragma once

#include "app/ctl/Verb.h"
#include "core/desk/Runs.h"
#include "core/domain/JsonWriter.h"

namespace redrive::ctl {

void previewPlan(const Arguments& arguments, const desk::Plan& plan);

// These print a verb's result, and give its exit status.
[[nodiscard]] Exit reportPlan(const Arguments& arguments, const desk::Plan& plan);
[[nodiscard]] Result<Exit> reportRun(desk::Desk& desk, const Arguments& arguments, const desk::Run& run);

/// "174 succeeded, 3 failed, 123 waiting"
[[nodiscard]] QString outcomesText(const desk::Run& run);
[[nodiscard]] JsonObject tallyJson(const desk::Tally& tally);
[[nodiscard]] JsonObject outcomesJson(const desk::Run& run);

} // namespace redrive::ctl
