#pragma once

#include "ui/screens/Screen.h"

#include <QFrame>

#include <map>

namespace redrive::ui {

class RunBar;

/// The runs that are not over, the latest three of them. Hidden while there is none.
class Footer : public QFrame {
public:
    explicit Footer(Context context);

private:
    void present();

    Context m_context;
    /// A bar stays with its run, so a click never lands on another's button.
    std::map<desk::RunId, RunBar*> m_bars;
};

} // namespace redrive::ui
