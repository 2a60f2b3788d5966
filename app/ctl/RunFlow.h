#pragma once

#include "app/ctl/Verb.h"
#include "core/desk/Runs.h"

namespace redrive::ctl {

/// The options of every verb that plans an action on chosen cases.
[[nodiscard]] Options planOptions();
/// Those, and the pace of sending.
[[nodiscard]] Options sendingOptions();

/// Shows the plan, asks, carries it out and prints the result.
[[nodiscard]] Result<Exit> planAndRun(desk::Desk& desk, const Arguments& arguments, const desk::PlanRequest& request);
/// Sends a stored run, which Ctrl+C pauses, and prints the result.
[[nodiscard]] Result<Exit> runAndReport(desk::Desk& desk, const Arguments& arguments, desk::RunId id);

} // namespace redrive::ctl
