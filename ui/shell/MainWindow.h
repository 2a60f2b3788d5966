#pragma once

#include <QMainWindow>

#include "core/domain/Result.h"

#include <functional>
#include <memory>

class QStackedWidget;

namespace redrive::ui {

class Session;
class Welcome;
class Workspace;

/// The window: its menus, and either the welcome page or the workspace of one session.
class MainWindow : public QMainWindow {
    Q_OBJECT
public:
    MainWindow();
    ~MainWindow() override;

    /// Closes the session that was open. Null leaves the welcome page.
    void setSession(std::unique_ptr<Session> session);
    [[nodiscard]] Session* session() const { return m_session.get(); }
    [[nodiscard]] Workspace* workspace() const { return m_workspace; }
    [[nodiscard]] Welcome& welcome() const { return *m_welcome; }
    /// Where the program lists what can be opened.
    [[nodiscard]] QMenu& sourceMenu() const { return *m_sources; }

    /// Calls `leave` at once, or after asking if that would stop a run or lose work.
    void whenFreeToLeave(const std::function<void()>& leave);

signals:
    /// Something for the desktop's notifications.
    void alerted(const QString& title, const QString& text);
    void reopenWanted(redrive::ErrorCode why);

protected:
    void closeEvent(QCloseEvent* event) override;

private:
    void buildViewMenu();
    void fillGoMenu();
    void fillActionsMenu();

    std::unique_ptr<Session> m_session;
    QStackedWidget* m_pages;
    Welcome* m_welcome;
    Workspace* m_workspace = nullptr;
    QMenu* m_sources;
    QMenu* m_go;
    QMenu* m_actions;
    QAction* m_handOver;
    QAction* m_notices = nullptr;
    QAction* m_sync = nullptr;
    bool m_mayClose = false;
};

} // namespace redrive::ui
