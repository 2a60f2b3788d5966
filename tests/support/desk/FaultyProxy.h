#pragma once

#include "core/domain/Worker.h"
#include "tests/support/engine/Http.h"

#include <QList>

#include <functional>
#include <mutex>
#include <optional>

class QTcpServer;
class QTcpSocket;

namespace redrive::test {

/// Stands between a desk and an engine, records the desk's commands, and spoils those that a test picks.
class FaultyProxy {
public:
    struct Command {
        QByteArray method;
        QString path;
        QString key;
        QByteArray body;
    };
    /// Gets each write but the sign-in, on the proxy's thread, and `forward` to pass it on. Returning nothing closes
    /// the connection unanswered.
    using Handler = std::function<std::optional<Reply>(const Command&, const std::function<Reply()>& forward)>;

    explicit FaultyProxy(QUrl engine);
    ~FaultyProxy();
    Q_DISABLE_COPY_MOVE(FaultyProxy)

    [[nodiscard]] QUrl baseUrl() const { return m_baseUrl; }
    /// An empty handler forwards everything.
    void setHandler(Handler handler);
    [[nodiscard]] QList<Command> commands() const;

private:
    void serve(QTcpSocket& socket, QByteArray& received);

    QUrl m_engine;
    QUrl m_baseUrl;
    mutable std::mutex m_mutex;
    Handler m_handler;
    QList<Command> m_commands;
    std::unique_ptr<QTcpServer> m_server;
    Worker m_thread{"proxy"};
};

} // namespace redrive::test
