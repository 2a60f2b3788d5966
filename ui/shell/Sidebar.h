#pragma once

#include "ui/shell/Screens.h"

#include <QFrame>

class QMenu;

namespace redrive::ui {

/// Which server this is, and the way to each screen.
class Sidebar : public QFrame {
    Q_OBJECT
public:
    /// `sources` drops down from the server's name.
    Sidebar(Context context, const std::vector<ScreenEntry>& screens, QMenu* sources);
    void setCurrent(const QString& id);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QColor m_colour;
};

} // namespace redrive::ui
