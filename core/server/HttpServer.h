#pragma once

#include "core/domain/Result.h"
#include "core/engine/Answer.h"
#include "core/engine/access/Visitor.h"
#include "core/server/Traffic.h"

#include <chrono>
#include <memory>
#include <optional>

namespace redrive::server {

struct Endpoint {
    QString host = "127.0.0.1";
    /// 0 picks a free one.
    quint16 port = 0;
    /// In PEM: the certificate with its chain, and its key. Without them only loopback is served.
    QString certificateFile;
    QString keyFile;

    [[nodiscard]] bool hasTls() const { return !certificateFile.isEmpty(); }
};

struct HttpLimits {
    qint64 bodyBytes = 4 << 20;
    int headerBytes = 16 << 10;
    size_t connections = 900;
    /// For a connection to send its next header, to send a body, and to take an answer.
    std::chrono::milliseconds patience = std::chrono::seconds(60);
    /// For all bodies and answers over 64 KiB together. One that is larger passes when it is alone.
    qint64 heldBytes = 128 << 20;
    /// After this, a client that is still sending or taking may be closed to make room for another.
    std::chrono::milliseconds grace = std::chrono::seconds(2);
};

struct HttpRequest {
    QByteArray method;
    QByteArray target;
    QByteArray authorization;
    QByteArray tenant;
    std::optional<QByteArray> idempotencyKey;
    QByteArray correlationId;
    QByteArray body;
    std::shared_ptr<engine::Visitor> visitor;
};

/// HTTP/1.1, served by one thread.
class HttpServer {
public:
    /// Runs on the server's thread, so it must not wait.
    using Handler = std::function<void(HttpRequest, engine::Respond)>;

    [[nodiscard]] static Result<std::unique_ptr<HttpServer>>
    listen(const Endpoint& endpoint, const HttpLimits& limits, Handler handler,
           std::shared_ptr<Traffic> traffic = std::make_shared<Traffic>());
    /// Stops listening, and waits until the requests that it has taken are answered.
    ~HttpServer();
    Q_DISABLE_COPY_MOVE(HttpServer)

    [[nodiscard]] Endpoint endpoint() const;

    struct Listener;

private:
    explicit HttpServer(std::unique_ptr<Listener> listener);
    std::unique_ptr<Listener> m_listener;
};

} // namespace redrive::server
