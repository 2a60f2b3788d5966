#pragma once

#include "core/domain/JsonWriter.h"
#include "ui/shell/Workspace.h"

namespace redrive {

/// Opens every screen, and sorts, filters and previews all of Commands. Gives each step's time and longest stall.
[[nodiscard]] JsonObject tour(ui::Workspace& workspace, ui::Session& session);

/// The processor time that ten seconds of doing nothing take, in milliseconds.
[[nodiscard]] qint64 idleCost();

} // namespace redrive
