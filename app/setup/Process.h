#pragma once

#include <QString>

namespace redrive {

/// What both programs do first: name themselves, keep new files private, and log below the data home.
void prepareProcess(const QString& program);

/// ~/.local/share/redrive, or its place under XDG_DATA_HOME.
[[nodiscard]] QString dataHome();

} // namespace redrive
