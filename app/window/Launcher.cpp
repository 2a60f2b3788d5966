#include "app/window/Launcher.h"

#include "app/window/DesktopNotice.h"
#include "core/domain/Text.h"
#include "ui/models/Session.h"
#include "ui/screens/welcome/SignInDialog.h"
#include "ui/screens/welcome/Welcome.h"
#include "ui/shell/Workspace.h"

#include <QMenu>

namespace redrive::window {

Launcher::Launcher(QString stateFolder) : m_stateFolder(std::move(stateFolder)) {
    const auto offer = [this](const QString& text, void (ui::Welcome::*chosen)(), const std::function<void()>& deed) {
        m_window.sourceMenu().addAction(text, this, [this, deed] { m_window.whenFreeToLeave(deed); });
        connect(&m_window.welcome(), chosen, this, deed);
    };
    offer(Text::tr("Sample bank"), &ui::Welcome::sampleChosen, [this] { open(sampleSource()); });
    offer(Text::tr("Embedded engine"), &ui::Welcome::embeddedChosen, [this] { open(embeddedSource()); });
    offer(Text::tr("Server…"), &ui::Welcome::serverChosen, [this] { signIn({}); });
    connect(&m_window, &ui::MainWindow::alerted, this, showDesktopNotice);
    connect(&m_window, &ui::MainWindow::reopenWanted, this, [this](ErrorCode why) {
        Source again = m_source;
        again.offlineFirst = false;
        if (why == ErrorCode::SignIn)
            again.secrets.password.clear();
        open(again);
    });
}

void Launcher::start(const std::optional<Source>& source) {
    m_window.welcome().offerChoices();
    m_window.show();
    if (source)
        open(*source);
}

void Launcher::signIn(const Source& known) {
    auto* dialog = new ui::SignInDialog(known.connection, &m_window);
    connect(dialog, &ui::Dialog::confirmed, this, [this, dialog] {
        if (dialog->password().isEmpty())
            return dialog->setError(Text::tr("Type the password."));
        open({.connection = dialog->connection(), .secrets = {.password = dialog->password()}}, dialog);
    });
    dialog->open();
}

void Launcher::open(const Source& source, ui::Dialog* asking) {
    if (!source.isEmbedded() && source.secrets.password.isEmpty())
        return signIn(source);
    if (std::exchange(m_opening, true))
        return;
    if (asking)
        asking->setBusy(true);
    else
        showProgress(Text::tr("Opening…"));

    m_opener.post([this, source, asking = QPointer(asking)] {
        const auto onProgress = [this](int percent) {
            QMetaObject::invokeMethod(this, [this, percent] {
                showProgress(Text::tr("Running a month of traffic through the sample bank…"), percent);
            });
        };
        auto opened = std::make_shared<Result<OpenedSource>>(openSource(source, m_stateFolder, onProgress));
        QMetaObject::invokeMethod(this, [this, source, opened, asking] { finish(source, std::move(*opened), asking); });
    });
}

void Launcher::showProgress(const QString& text, int percent) {
    if (ui::Workspace* workspace = m_window.workspace())
        workspace->notify(percent < 0 ? text : Text::tr("%1 %2%").arg(text, QString::number(percent)));
    else
        m_window.welcome().showProgress(text, percent, percent < 0 ? 0 : 100);
}

void Launcher::finish(const Source& source, Result<OpenedSource> opened, ui::Dialog* asking) {
    m_opening = false;
    if (asking)
        asking->setBusy(false);
    if (!opened) {
        const QString& problem = opened.error().message;
        if (asking)
            asking->setError(problem);
        else if (ui::Workspace* workspace = m_window.workspace())
            workspace->notify(problem);
        else
            m_window.welcome().offerChoices(problem);
        return;
    }
    if (asking)
        asking->accept();
    m_source = source;
    rememberSource(source);
    m_window.setSession(std::make_unique<ui::Session>(std::move(opened->desk), opened->status));
    m_engine = std::move(opened->engine);
}

} // namespace redrive::window
