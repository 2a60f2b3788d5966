#pragma once

#include "app/window/Source.h"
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
    void signIn(const Source& known);
    void finish(const Source& source, Result<OpenedSource> opened, ui::Dialog* asking);
    void showProgress(const QString& text, int percent = -1);

    QString m_stateFolder;
    Source m_source;
    bool m_opening = false;
    // Destroyed in reverse: the opener, then the window's desk, then the engine that it talks to.
    std::unique_ptr<EmbeddedEngine> m_engine;
    ui::MainWindow m_window;
    Worker m_opener{"opener"};
};

} // namespace redrive::window
