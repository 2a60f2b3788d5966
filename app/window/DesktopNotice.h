#pragma once

#include <QString>

namespace redrive::window {

/// Shows a notification on the desktop, without waiting for it.
void showDesktopNotice(const QString& title, const QString& text);

} // namespace redrive::window
