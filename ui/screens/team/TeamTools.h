#pragma once

#include "ui/screens/Screen.h"

namespace redrive::ui {

class CaseScreen;

/// Gives a queue's screen its owners, notes, views and export.
void addTeamTools(CaseScreen& screen, Context context);

} // namespace redrive::ui
