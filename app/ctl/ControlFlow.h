#pragma once

#include "app/ctl/Verb.h"
#include "core/desk/Controls.h"

namespace redrive::ctl {

/// Unless this is a dry run: asks, makes a change to the controls, and says so if a checker must approve it.
[[nodiscard]] Result<> confirmAndChange(const Arguments& arguments, const QString& deed,
                                        const std::function<Result<desk::Applied>(const QString& reason)>& change);

} // namespace redrive::ctl
