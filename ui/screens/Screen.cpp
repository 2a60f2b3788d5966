#include "ui/screens/Screen.h"

#include "ui/models/Session.h"

#include <QAction>

namespace redrive::ui {

Screen::Screen(Context context) : session(context.session), navigator(context.navigator) {
    connect(&session, &Session::changed, this, [this] {
        if (isVisible())
            refresh();
    });
}

QAction* Screen::offer(const QString& name, const QString& text, const QList<QKeySequence>& keys,
                       const std::function<void()>& deed) {
    auto* action = new QAction(text, this);
    action->setObjectName(name);
    action->setShortcuts(keys);
    action->setAutoRepeat(false);
    connect(action, &QAction::triggered, this, deed);
    addAction(action);
    return action;
}

void Screen::showEvent(QShowEvent* /*event*/) {
    refresh();
}

} // namespace redrive::ui
