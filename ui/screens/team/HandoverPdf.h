#pragma once

#include "core/domain/Result.h"

namespace redrive::ui {

struct Theme;

/// The style sheet for a HandoverReport's HTML.
[[nodiscard]] QString reportStyle(const Theme& theme);
/// On A4 pages, for its owner alone. Any thread may call it.
[[nodiscard]] Result<> writeReportPdf(const QString& html, const QString& path);

} // namespace redrive::ui
