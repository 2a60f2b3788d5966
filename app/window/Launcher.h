#pragma once

#include "app/window/Source.h"
#include "core/client/connections/Keychain.h"
#include "core/client/connections/SavedConnections.h"
#include "ui/shell/MainWindow.h"

#include <QPointer>

namespace redrive::ui {
class Dialog;
}

namespace redrive::window {

/// Owns the window, and opens sources in it. Every way of choosing one ends in `open`.
class Launcher : public QObject {
public:
    explicit Launcher(QString stateFolder);

    /// Shows the window on `source`, or with the first start's choices.
    void start(const std::optional<Source>& source);
    /// Asks for a server's password if there is none. The source that is open stays until the new one is ready.
    /// `asking` is a dialog that waits for the outcome: it is closed, or shows the error.
    void open(const Source& source, ui::Dialog* asking = nullptr);

private:
    void listSources();
    void editConnection(const client::Connection& connection);
    /// With the passwords that the keychain holds for a saved connection, unless it has its own.
    void openKnown(Source source);
    void signIn(const Source& known, const QString& problem = {});
    void showRefusal(const Source& source, const Error& refusal, ui::Dialog* asking);
    void showProblem(const QString& problem);
    /// Keeps a saved connection's newly trusted key, and its kept secrets, up to date.
    void updateSaved(const Source& source);
    void finish(const Source& source, Result<OpenedSource> opened, ui::Dialog* asking);
    void showProgress(const QString& text, int percent = -1);

    QString m_stateFolder;
    client::SavedConnections m_saved;
    client::SystemKeychain m_keychain;
    Source m_source;
    /// Shown once the source is open.
    QString m_remark;
    bool m_opening = false;
    // Destroyed in reverse: the opener, then the window's desk, then the engine that it talks to.
    std::unique_ptr<EmbeddedEngine> m_engine;
    ui::MainWindow m_window;
    Worker m_opener{"opener"};
};

} // namespace redrive::window
