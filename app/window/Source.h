#pragma once

#include "app/setup/EmbeddedEngine.h"
#include "core/desk/Desk.h"
#include "core/desk/Status.h"

namespace redrive::window {

/// What the window can be opened on: the engine of a data folder, or else a server.
struct Source {
    QString dataFolder;
    client::Connection connection;
    client::Secrets secrets;
    /// Show what the index holds without waiting for the server to accept the password.
    bool offlineFirst = false;

    [[nodiscard]] bool isEmbedded() const { return !dataFolder.isEmpty(); }
};

/// The sample bank is made the first time that it is opened.
[[nodiscard]] Source sampleSource();
[[nodiscard]] Source embeddedSource();

struct OpenedSource {
    /// Null for a server. It must outlive the desk.
    std::unique_ptr<EmbeddedEngine> engine;
    std::unique_ptr<desk::Desk> desk;
    desk::Status status;
};

/// Blocks. `sampleProgress` gets a percentage while the sample bank is being made.
[[nodiscard]] Result<OpenedSource> openSource(const Source& source, const QString& stateFolder,
                                              const std::function<void(int)>& sampleProgress);

/// Keeps no secret.
void rememberSource(const Source& source);
[[nodiscard]] std::optional<Source> lastSource();

} // namespace redrive::window
