#pragma once

#include "core/engine/store/Store.h"
#include "core/server/HttpServer.h"

namespace redrive {

namespace server {
class Server;
}

/// How the owner of a data folder reaches the engine that runs on it.
struct LocalAccess {
    QUrl baseUrl;
    QString user;
    QString secret;
    /// Whether the engine ends with whichever window or verb started it, unlike `serve`.
    bool embedded = false;
};

/// An engine served by this process. While it runs, a file in the data folder that only the owner can read tells
/// the owner's other processes how to sign in to it.
class HostedEngine {
public:
    struct Options {
        engine::StoreAddress store;
        server::Endpoint endpoint;
        bool embedded = false;
        /// Empty for a new one.
        QString secret;
        /// Empty for the data folder's redrive.toml, if it has one.
        QString configurationFile;
    };

    /// Fails with Conflict while another engine runs on the folder.
    [[nodiscard]] static Result<std::unique_ptr<HostedEngine>> start(const Options& options);
    /// Nothing unless an engine is running on the folder now.
    [[nodiscard]] static std::optional<LocalAccess> find(const QString& dataFolder);
    ~HostedEngine();
    Q_DISABLE_COPY_MOVE(HostedEngine)

    [[nodiscard]] const LocalAccess& access() const { return m_access; }
    /// At the endpoint that it was given.
    [[nodiscard]] QUrl publicUrl() const;

private:
    HostedEngine();

    std::unique_ptr<server::Server> m_server;
    LocalAccess m_access;
    QString m_accessFile;
    std::unique_ptr<engine::FileLock> m_accessLock;
};

} // namespace redrive
