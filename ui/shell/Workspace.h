#pragma once

#include "ui/shell/Screens.h"

#include <QFrame>
#include <QTimer>

class QMenu;
class QStackedWidget;

namespace redrive::ui {

class Banner;
class Header;
class Label;
class Sidebar;

/// The window on one server: sidebar, header, screens and footer.
class Workspace final : public QFrame, public Navigator {
    Q_OBJECT
public:
    /// `sources` offers the other servers.
    Workspace(Session& session, QMenu* sources);

    void showScreen(const QString& id, const std::optional<QString>& argument = {}) override;
    void notify(const QString& text) override;

    [[nodiscard]] const std::vector<ScreenEntry>& entries() const { return m_entries; }
    [[nodiscard]] Screen* currentScreen() const;
    /// What closing would lose or interrupt, a sentence each.
    [[nodiscard]] QStringList unfinishedWork() const;

signals:
    void screenChanged();
    /// The password was refused, or another store now answers at the address.
    void reopenWanted(redrive::ErrorCode why);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void presentSyncError();
    void placeToast();

    Session& m_session;
    std::vector<ScreenEntry> m_entries;
    QHash<QString, Screen*> m_screens;
    Sidebar* m_sidebar;
    Header* m_header;
    Banner* m_syncError;
    QWidget* m_syncStrip;
    QStackedWidget* m_stack;
    Label* m_toastText;
    QWidget* m_toast;
    QTimer m_toastTimer;
};

} // namespace redrive::ui
