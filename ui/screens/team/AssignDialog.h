#pragma once

#include "ui/screens/Screen.h"

namespace redrive::ui {

class CaseScreen;

/// Asks for an owner: of the ticked cases or the one under the cursor, of all that are shown, or of a cause.
void askForOwner(CaseScreen& screen, Context context);

} // namespace redrive::ui
