#include "app/window/Launcher.h"

#include "app/window/DesktopNotice.h"
#include "core/domain/Text.h"
#include "ui/models/Session.h"
#include "ui/models/Wording.h"
#include "ui/screens/connections/ConnectionDialog.h"
#include "ui/screens/connections/Hurdles.h"
#include "ui/screens/welcome/SignInDialog.h"
#include "ui/screens/welcome/Welcome.h"
#include "ui/shell/Workspace.h"

#include <QMenu>

namespace redrive::window {

Launcher::Launcher(QString stateFolder) : m_stateFolder(std::move(stateFolder)) {
    ui::Welcome* welcome = &m_window.welcome();
    connect(welcome, &ui::Welcome::sampleChosen, this, [this] { open(sampleSource()); });
    connect(welcome, &ui::Welcome::embeddedChosen, this, [this] { open(embeddedSource()); });
    connect(welcome, &ui::Welcome::serverChosen, this, [this] { editConnection({}); });
    connect(welcome, &ui::Welcome::savedChosen, this,
            [this](const client::Connection& saved) { openKnown({.connection = saved}); });
    connect(welcome, &ui::Welcome::editChosen, this, &Launcher::editConnection);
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
    listSources();
    m_window.show();
    if (source)
        openKnown(*source);
}

void Launcher::listSources() {
    const Result<std::vector<client::Connection>> read = m_saved.all();
    if (!read)
        showProblem(read.error().message);
    const std::vector<client::Connection> saved = read.value_or(std::vector<client::Connection>());
    m_window.welcome().listSaved(saved);

    QMenu& menu = m_window.sourceMenu();
    menu.clear();
    const auto offer = [&](const QString& text, const std::function<void()>& deed) {
        menu.addAction(text, this, [this, deed] { m_window.whenFreeToLeave(deed); });
    };
    for (const client::Connection& connection : saved)
        offer(ui::plainCaption(ui::dotted({connection.name, connection.label})),
              [=, this] { openKnown({.connection = connection}); });
    menu.addSeparator();
    offer(Text::tr("Sample bank"), [this] { open(sampleSource()); });
    offer(Text::tr("Embedded engine"), [this] { open(embeddedSource()); });
    menu.addSeparator();
    menu.addAction(Text::tr("New connection…"), this, [this] { editConnection({}); });
    QMenu* editing = saved.empty() ? nullptr : menu.addMenu(Text::tr("Edit or test"));
    for (const client::Connection& connection : saved)
        editing->addAction(ui::plainCaption(connection.name), this, [=, this] { editConnection(connection); });
}

void Launcher::editConnection(const client::Connection& connection) {
    auto* dialog = new ui::ConnectionDialog(m_saved, m_keychain, connection, &m_window);
    connect(dialog, &ui::ConnectionDialog::changed, this, &Launcher::listSources);
    connect(dialog, &ui::ConnectionDialog::chosen, this,
            [this](const client::Connection& chosen, const client::Secrets& secrets, const QString& remark) {
                m_window.whenFreeToLeave([=, this] {
                    m_remark = remark;
                    open({.connection = chosen, .secrets = secrets});
                });
            });
    dialog->open();
}

void Launcher::openKnown(Source source) {
    const bool isSaved = !source.connection.name.isEmpty() && source.secrets.password.isEmpty();
    if (const std::optional<client::Secrets> kept = isSaved ? m_keychain.find(source.connection) : std::nullopt) {
        source.secrets = *kept;
        source.offlineFirst = true;
    }
    open(source);
}

void Launcher::updateSaved(const Source& source) {
    const client::Connection& connection = source.connection;
    Result<client::Connection> saved = m_saved.find(connection.name);
    if (!saved || saved->url != connection.url)
        return;
    Result<> updated;
    if (std::exchange(saved->pinnedKey, connection.pinnedKey) != connection.pinnedKey)
        updated = m_saved.save(*saved, saved->name).transform([this] { listSources(); });
    if (const std::optional<client::Secrets> kept = m_keychain.find(connection);
        updated && kept && kept != source.secrets)
        updated = m_keychain.store(connection, source.secrets);
    if (!updated)
        m_remark = updated.error().message;
}

void Launcher::signIn(const Source& known, const QString& problem) {
    auto* dialog = new ui::SignInDialog(known.connection, &m_window);
    connect(dialog, &ui::Dialog::confirmed, this, [this, dialog, known] {
        const client::Secrets secrets = dialog->secrets(known.secrets);
        if (secrets.password.isEmpty())
            return dialog->setError(Text::tr("Type the password."));
        open({.connection = dialog->connection(), .secrets = secrets}, dialog);
    });
    dialog->setError(problem);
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

void Launcher::showProblem(const QString& problem) {
    if (ui::Workspace* workspace = m_window.workspace())
        workspace->notify(problem);
    else
        m_window.welcome().offerChoices(problem);
}

void Launcher::showRefusal(const Source& source, const Error& refusal, ui::Dialog* asking) {
    if (asking)
        asking->setError(refusal.message);
    else
        showProblem(refusal.message);
    if (refusal.code == ErrorCode::SignIn && !asking && !source.isEmbedded())
        signIn(source, refusal.message);
    ui::offerWayPast(refusal, source.connection, source.secrets, asking ? asking : static_cast<QWidget*>(&m_window),
                     [this, asking](const client::Connection& connection, const client::Secrets& secrets) {
                         open({.connection = connection, .secrets = secrets}, asking);
                     });
}

void Launcher::finish(const Source& source, Result<OpenedSource> opened, ui::Dialog* asking) {
    m_opening = false;
    if (asking)
        asking->setBusy(false);
    if (!opened)
        return showRefusal(source, opened.error(), asking);
    if (asking)
        asking->accept();
    m_source = source;
    rememberSource(source);
    m_window.setSession(std::make_unique<ui::Session>(std::move(opened->desk), opened->status));
    m_engine = std::move(opened->engine);
    if (!source.offlineFirst)
        updateSaved(source);
    if (!m_remark.isEmpty())
        showProblem(std::exchange(m_remark, {}));
}

} // namespace redrive::window
