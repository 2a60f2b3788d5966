#include "ui/shell/Workspace.h"

#include "ui/models/Session.h"
#include "ui/models/Wording.h"
#include "ui/shell/Footer.h"
#include "ui/shell/Header.h"
#include "ui/shell/Sidebar.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layouts.h"

#include <QStackedWidget>

namespace redrive::ui {

Workspace::Workspace(Session& session, QMenu* sources)
    : m_session(session), m_entries(screensFor(session)), m_sidebar(new Sidebar({session, *this}, m_entries, sources)),
      m_header(new Header({session, *this})), m_syncError(new Banner),
      m_syncStrip(framed(row({m_syncError}, 0, {12, 8, 12, 8}), "header")), m_stack(new QStackedWidget),
      m_toastText(paragraph()), m_toast(framed(row({m_toastText}, 0, {16, 10, 16, 10}), "toast")) {
    setObjectName("workspace");
    setLayout(row({m_sidebar, {column({m_header, m_syncStrip, {m_stack, 1}, new Footer({session, *this})}, 0), 1}}, 0));
    m_syncStrip->hide();
    m_toast->setParent(this);
    m_toast->setAttribute(Qt::WA_TransparentForMouseEvents);
    m_toast->hide();
    m_toastText->setObjectName("toastText");
    m_toastTimer.setSingleShot(true);
    connect(&m_toastTimer, &QTimer::timeout, m_toast, &QWidget::hide);

    connect(&session, &Session::statusChanged, this, &Workspace::presentSyncError);
    connect(&session, &Session::failed, this, [this](const Error& error) { notify(error.message); });
    connect(&session, &Session::runStopped, this, [this](const desk::Run& run) {
        if (run.isOver())
            notify(tr("%1: %2").arg(run.title, outcomesText(run)));
    });
    showScreen(m_entries.front().id);
}

void Workspace::showScreen(const QString& id, const std::optional<QString>& argument) {
    const auto entry = std::ranges::find(m_entries, id, &ScreenEntry::id);
    if (entry == m_entries.end())
        return;
    if (!m_screens.contains(id)) {
        Screen* made = entry->make({m_session, *this});
        m_screens.insert(id, made);
        m_stack->addWidget(made);
    }
    Screen* screen = m_screens[id];
    m_stack->setCurrentWidget(screen);
    m_sidebar->setCurrent(id);
    m_header->setTitle(entry->title);
    setFocusProxy(screen);
    screen->setFocus();
    if (argument)
        screen->open(*argument);
    emit screenChanged();
}

Screen* Workspace::currentScreen() const {
    return static_cast<Screen*>(m_stack->currentWidget());
}

QStringList Workspace::unfinishedWork() const {
    QStringList work;
    for (const desk::Run& run : m_session.runs()) {
        if (run.state == desk::RunState::Running && !run.elsewhere)
            work << tr("“%1” is running. It will stop safely, and can be resumed later.").arg(run.title);
    }
    for (const Screen* screen : m_screens)
        work << screen->unsavedWork();
    work.removeAll(QString());
    return work;
}

void Workspace::presentSyncError() {
    const auto& error = m_session.syncError();
    m_syncStrip->setVisible(error.has_value());
    if (!error)
        return;
    Banner::Message message{.tone = desk::Tone::Bad,
                            .lead = tr("What you see is as of the last update"),
                            .text = error->message,
                            .deed = tr("Try again now"),
                            .onDeed = [this] { m_session.syncNow(); }};
    if (QList{ErrorCode::SignIn, ErrorCode::SecondFactor, ErrorCode::Untrusted, ErrorCode::Conflict}.contains(
            error->code)) {
        message.deed = error->code == ErrorCode::Conflict ? tr("Open it again") : tr("Sign in again…");
        message.onDeed = [this, why = error->code] { emit reopenWanted(why); };
    }
    m_syncError->say(std::move(message));
}

void Workspace::notify(const QString& text) {
    m_toastText->setText(clipped(text, 400));
    placeToast();
    m_toast->show();
    m_toast->raise();
    // Long enough to read it.
    m_toastTimer.start(4000 + 50 * int(m_toastText->text().size()));
}

void Workspace::placeToast() {
    const int wide = std::min(620, m_toastText->fontMetrics().horizontalAdvance(m_toastText->text()) + 40);
    const int tall = m_toast->heightForWidth(wide);
    m_toast->setGeometry((width() - wide) / 2, height() - tall - 64, wide, tall);
}

void Workspace::resizeEvent(QResizeEvent* /*event*/) {
    placeToast();
}

} // namespace redrive::ui
