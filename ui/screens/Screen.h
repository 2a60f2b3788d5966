#pragma once

#include "core/desk/Verdict.h"

#include <QKeySequence>
#include <QWidget>

namespace redrive::ui {

class Session;

/// How a screen reaches the rest of the window.
class Navigator {
public:
    /// `screen` is an id of ui/shell/Screens.cpp. Without an `argument` for its `open`, it shows as it was left.
    virtual void showScreen(const QString& screen, const std::optional<QString>& argument = {}) = 0;
    /// A line that shows for a few seconds.
    virtual void notify(const QString& text) = 0;

    /// Exactly the cases of `filter`.
    void showQueue(desk::Queue queue, const QString& filter) { showScreen(desk::nameOf(queue), filter); }
    void showRun(desk::RunId id) { showScreen("runs", QString::number(qint64(id))); }

protected:
    ~Navigator() = default;
};

struct Context {
    Session& session;
    Navigator& navigator;
};

/// One page of the window. It is made when first shown, and is refreshed only while it shows.
class Screen : public QWidget {
    Q_OBJECT
public:
    explicit Screen(Context context);

    /// What another screen asks for: a filter, a run's number.
    virtual void open(const QString& /*argument*/) {}
    /// What leaving the server would lose; empty for nothing.
    [[nodiscard]] virtual QString unsavedWork() const { return {}; }

    /// The screen's actions fill the Actions menu, the palette and the list of keys while it shows.
    QAction* offer(const QString& name, const QString& text, const QList<QKeySequence>& keys,
                   const std::function<void()>& deed);

protected:
    /// Called on showing, and whenever the desk has changed.
    virtual void refresh() = 0;
    void showEvent(QShowEvent* event) override;

    Session& session;
    Navigator& navigator;
};

} // namespace redrive::ui
