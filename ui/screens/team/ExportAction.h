#pragma once

#include "core/desk/export/Export.h"
#include "ui/screens/Screen.h"

class QPushButton;

namespace redrive::ui {

/// What a screen shows at the moment of asking.
struct Exportable {
    QString stem; ///< Of the file's name.
    /// Runs on another thread.
    std::function<Result<qint64>(desk::Desk&, const QString& path)> write;
};

/// Gives the screen an Export action, and returns its button.
[[nodiscard]] QPushButton* offerExport(Screen& screen, Context context, const std::function<Exportable()>& shown);

} // namespace redrive::ui
