#include "ui/shell/MainWindow.h"

#include "ui/models/Alerts.h"
#include "ui/models/Session.h"
#include "ui/models/Wording.h"
#include "ui/screens/team/HandoverDialog.h"
#include "ui/screens/welcome/Welcome.h"
#include "ui/shell/Palette.h"
#include "ui/shell/Workspace.h"
#include "ui/widgets/Dialog.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Theme.h"

#include <QActionGroup>
#include <QBoxLayout>
#include <QCloseEvent>
#include <QMenuBar>
#include <QScreen>
#include <QSettings>
#include <QStackedWidget>

namespace redrive::ui {

MainWindow::MainWindow() {
    const QSettings settings;
    const QString theme = settings.value("window/theme").toString();
    applyTheme(theme.isEmpty() ? currentThemeKind() : theme == "dark" ? ThemeKind::Dark : ThemeKind::Light);
    setWindowIcon(applicationIcon());
    setMinimumSize(1100, 620);
    // A title bar needs room too, or the buttons at the foot would be off the screen.
    resize(QSize(1440, 860).boundedTo(screen()->availableSize().shrunkBy({4, 40, 4, 8})));
    restoreGeometry(settings.value("window/geometry").toByteArray());

    m_pages = new QStackedWidget;
    m_welcome = new Welcome;
    m_pages->addWidget(m_welcome);
    setCentralWidget(m_pages);

    QMenu* file = menuBar()->addMenu(tr("&File"));
    m_sources = file->addMenu(tr("&Open"));
    m_handOver = file->addAction(tr("&Hand over…"), Qt::CTRL | Qt::Key_H, this,
                                 [this] { (new HandoverDialog({*m_session, *m_workspace}, m_workspace))->open(); });
    file->addSeparator();
    file->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close);
    m_go = menuBar()->addMenu(tr("&Go"));
    m_actions = menuBar()->addMenu(tr("&Actions"));
    m_actions->setObjectName("actions");
    m_actions->setToolTipsVisible(true);
    buildViewMenu();
    QMenu* help = menuBar()->addMenu(tr("&Help"));
    help->addAction(tr("&Keys"), this, [this] { showKeys(*menuBar(), this); })
        ->setShortcuts({Qt::Key_Question, Qt::Key_F1});
    help->addAction(tr("&About Redrive"), this, [this] {
        auto* about = new Dialog(tr("Redrive %1").arg(REDRIVE_VERSION), {}, this, 420);
        about->body()->addWidget(
            paragraph(tr("A console for clearing a bank's failure queues, on Apache Fineract and on "
                         "its own engine. Free software under the Apache License 2.0.")));
        about->open();
    });
    setSession(nullptr);
}

MainWindow::~MainWindow() {
    delete m_workspace;
}

void MainWindow::buildViewMenu() {
    QMenu* view = menuBar()->addMenu(tr("&View"));
    view->addAction(tr("&Command palette…"), Qt::CTRL | Qt::Key_K, this,
                    [this] { (new Palette(*menuBar(), this))->open(); });
    m_sync = view->addAction(tr("&Update now"), Qt::Key_F5, this, [this] { m_session->syncNow(); });
    m_notices = view->addAction(tr("Desktop &notifications"), this,
                                [](bool on) { QSettings().setValue("window/notifications", on); });
    m_notices->setCheckable(true);
    m_notices->setChecked(QSettings().value("window/notifications", true).toBool());
    view->addSeparator();
    auto* themes = new QActionGroup(this);
    for (const ThemeKind kind : {ThemeKind::Light, ThemeKind::Dark}) {
        QAction* action =
            view->addAction(kind == ThemeKind::Dark ? tr("&Dark theme") : tr("&Light theme"), this, [kind] {
                QSettings().setValue("window/theme", kind == ThemeKind::Dark ? "dark" : "light");
                applyTheme(kind);
            });
        action->setCheckable(true);
        action->setChecked(kind == currentThemeKind());
        themes->addAction(action);
    }
}

void MainWindow::setSession(std::unique_ptr<Session> session) {
    // Screens go first: they refer to their session.
    delete std::exchange(m_workspace, nullptr);
    m_session = std::move(session);
    setWindowTitle(m_session ? dotted({serverTitle(*m_session), m_session->connection().label}) : QString());
    m_sync->setEnabled(m_session != nullptr);
    m_handOver->setEnabled(m_session != nullptr);
    if (m_session) {
        m_workspace = new Workspace(*m_session, m_sources);
        m_pages->addWidget(m_workspace);
        m_pages->setCurrentWidget(m_workspace);
        m_workspace->currentScreen()->setFocus();
        connect(new Alerts(*m_session, m_workspace), &Alerts::raised, this,
                [this](const QString& title, const QString& text) {
                    if (m_notices->isChecked())
                        emit alerted(dotted({title, serverTitle(*m_session)}), text);
                });
        connect(m_workspace, &Workspace::screenChanged, this, &MainWindow::fillActionsMenu);
        connect(m_workspace, &Workspace::reopenWanted, this, &MainWindow::reopenWanted, Qt::QueuedConnection);
    }
    fillGoMenu();
    fillActionsMenu();
}

void MainWindow::fillGoMenu() {
    m_go->clear();
    m_go->setEnabled(m_workspace != nullptr);
    if (!m_workspace)
        return;
    for (const ScreenEntry& entry : m_workspace->entries()) {
        QAction* action = m_go->addAction(entry.title, this, [this, id = entry.id] { m_workspace->showScreen(id); });
        if (const auto number = int(m_go->actions().size()); number <= 9)
            action->setShortcut(Qt::CTRL | Qt::Key(Qt::Key_0 + number));
    }
}

void MainWindow::fillActionsMenu() {
    m_actions->clear();
    if (m_workspace)
        m_actions->addActions(m_workspace->currentScreen()->actions());
    m_actions->setEnabled(m_workspace != nullptr);
}

void MainWindow::whenFreeToLeave(const std::function<void()>& leave) {
    const QStringList work = m_workspace ? m_workspace->unfinishedWork() : QStringList();
    if (work.isEmpty())
        return leave();
    askFirst(this, tr("Leave %1?").arg(serverTitle(*m_session)), work.join("\n\n"), tr("Leave"), leave);
}

void MainWindow::closeEvent(QCloseEvent* event) {
    QSettings().setValue("window/geometry", saveGeometry());
    if (m_mayClose || !m_workspace || m_workspace->unfinishedWork().isEmpty())
        return;
    event->ignore();
    whenFreeToLeave([this] {
        m_mayClose = true;
        close();
    });
}

} // namespace redrive::ui
