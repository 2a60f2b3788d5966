#pragma once

#include "ui/screens/Screen.h"

namespace redrive::ui {

/// A screen as the sidebar and the Go menu know it.
struct ScreenEntry {
    /// Also the name of its icon in resources/icons.
    QString id;
    QString section; ///< Empty for those above the first section.
    QString title;
    std::function<Screen*(Context)> make;
    /// What stands at its right in the sidebar.
    std::function<QString(const Session&)> badge;
};

/// Every screen, in the sidebar's order. The window opens on the first.
[[nodiscard]] std::vector<ScreenEntry> screensFor(const Session& session);

} // namespace redrive::ui
