#pragma once

#include "core/domain/Time.h"
#include "core/domain/Worker.h"

#include <QMap>

#include <mutex>

class QTcpServer;
class QTcpSocket;

namespace redrive::test {

/// A real HTTP service on loopback, which records what it is sent and answers each path as the test says.
class Target {
public:
    struct Received {
        QString path;
        /// By lower-case name.
        QMap<QString, QString> headers;
        QByteArray body;
        Instant at;
        /// Numbered from 1.
        int connection = 0;
    };
    struct Response {
        static constexpr int Never = 0;
        static constexpr int HangUp = -1;
        int status = 200;
        QByteArray body = "{}";
        QByteArray header;
        /// Otherwise the connection is closed, so that the engine never repeats a call of its own accord.
        bool keepAlive = false;
        /// Sent in place of a proper answer, with a pause between the pieces.
        QByteArrayList raw;
    };

    explicit Target(Clock clock);
    ~Target();
    Q_DISABLE_COPY_MOVE(Target)

    [[nodiscard]] QByteArray url() const { return m_url; }
    /// For the paths that start so: one response a request, and the last from then on. Others get 200.
    void answer(const QString& path, const QList<Response>& responses);
    /// For every path, on the target's thread.
    void answerBy(std::function<Response(const Received&)> respond);
    /// Closes the connections that are open now.
    void hangUp();
    [[nodiscard]] int openConnections();
    [[nodiscard]] QList<Received> received(const QString& path = "/") const;
    [[nodiscard]] QStringList paths() const;
    /// "aab": a letter for each request, the same for the same key.
    [[nodiscard]] QString keyPattern(const QString& path = "/") const;

private:
    void serve(QTcpSocket& socket, int connection, QByteArray& bytes);
    [[nodiscard]] Response responseTo(const Received& request);

    Clock m_clock;
    QByteArray m_url;
    mutable std::mutex m_mutex;
    QMap<QString, QList<Response>> m_responses;
    std::function<Response(const Received&)> m_respond;
    QList<Received> m_received;
    int m_connections = 0;
    std::unique_ptr<QTcpServer> m_server;
    Worker m_thread{"target"};
};

[[nodiscard]] inline Target::Response replayed(int status, const QByteArray& body = "{}") {
    return {status, body, "x-served-from-cache: true"};
}

} // namespace redrive::test
