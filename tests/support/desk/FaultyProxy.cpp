#include "tests/support/desk/FaultyProxy.h"

#include <QTcpServer>
#include <QTcpSocket>

namespace redrive::test {

FaultyProxy::FaultyProxy(QUrl engine) : m_engine(std::move(engine)), m_baseUrl(m_engine) {
    m_thread.call([this] {
        m_server = std::make_unique<QTcpServer>();
        m_server->setMaxPendingConnections(256);
        m_server->setListenBacklogSize(256);
        m_server->listen(QHostAddress::LocalHost);
        m_baseUrl.setPort(m_server->serverPort());
        QObject::connect(m_server.get(), &QTcpServer::newConnection, [this] {
            while (QTcpSocket* socket = m_server->nextPendingConnection()) {
                QObject::connect(socket, &QTcpSocket::disconnected, socket, &QObject::deleteLater);
                QObject::connect(socket, &QTcpSocket::readyRead, socket,
                                 [this, socket, received = QByteArray()]() mutable { serve(*socket, received); });
            }
        });
    });
}

FaultyProxy::~FaultyProxy() {
    m_thread.call([this] { m_server.reset(); });
}

void FaultyProxy::setHandler(Handler handler) {
    const std::lock_guard lock(m_mutex);
    m_handler = std::move(handler);
}

QList<FaultyProxy::Command> FaultyProxy::commands() const {
    const std::lock_guard lock(m_mutex);
    return m_commands;
}

void FaultyProxy::serve(QTcpSocket& socket, QByteArray& received) {
    received += socket.readAll();
    const qsizetype headEnd = received.indexOf("\r\n\r\n");
    if (headEnd < 0)
        return;
    const QStringList lines = QString::fromUtf8(received.left(headEnd)).split("\r\n");
    const auto header = [&](const QString& name) { return lines.filter(name + ": ").value(0).mid(name.size() + 2); };
    const QByteArray body = received.mid(headEnd + 4);
    if (body.size() < header("Content-Length").toLongLong())
        return;
    const Command command{lines[0].section(' ', 0, 0).toLatin1(),
                          lines[0].section(' ', 1, 1).mid(m_engine.path().size()), header("Idempotency-Key"), body};
    const QString credentials = QByteArray::fromBase64(header("Authorization").section(' ', 1).toLatin1());
    const Caller caller{m_engine, credentials.section(':', 0, 0), credentials.section(':', 1)};
    const auto forward = [&] { return caller.send(command.method, command.path, command.body, command.key); };

    Handler handler;
    if (const std::lock_guard lock(m_mutex); command.method != "GET" && command.path != "/authentication") {
        m_commands << command;
        handler = m_handler;
    }
    // One request a connection, so that the client never repeats one of its own accord.
    if (const std::optional<Reply> reply = handler ? handler(command, forward) : forward(); reply && reply->status != 0)
        socket.write("HTTP/1.1 " + QByteArray::number(reply->status) + " X\r\nConnection: close\r\n" +
                     (reply->replayed ? "x-served-from-cache: true\r\n" : "") +
                     "Content-Length: " + QByteArray::number(reply->body.size()) + "\r\n\r\n" + reply->body);
    socket.disconnectFromHost();
}

} // namespace redrive::test
