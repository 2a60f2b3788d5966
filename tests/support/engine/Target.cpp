#include "tests/support/engine/Target.h"

#include <QTcpServer>
#include <QTcpSocket>

namespace redrive::test {

Target::Target(Clock clock) : m_clock(std::move(clock)) {
    m_thread.call([this] {
        m_server = std::make_unique<QTcpServer>();
        m_server->setListenBacklogSize(256);
        m_server->listen(QHostAddress::LocalHost);
        m_url = "http://127.0.0.1:" + QByteArray::number(m_server->serverPort());
        QObject::connect(m_server.get(), &QTcpServer::newConnection, [this] {
            while (QTcpSocket* socket = m_server->nextPendingConnection()) {
                QObject::connect(socket, &QTcpSocket::disconnected, socket, &QObject::deleteLater);
                QObject::connect(socket, &QTcpSocket::readyRead, socket,
                                 [this, socket, bytes = QByteArray()]() mutable { serve(*socket, bytes); });
            }
        });
    });
}

Target::~Target() {
    m_thread.call([this] { m_server.reset(); });
}

void Target::answer(const QString& path, const QList<Response>& responses) {
    const std::lock_guard lock(m_mutex);
    m_responses[path] = responses;
}

QList<Target::Received> Target::received(const QString& path) const {
    const std::lock_guard lock(m_mutex);
    QList<Received> found = m_received;
    found.removeIf([&](const Received& each) { return !each.path.startsWith(path); });
    return found;
}

QStringList Target::paths() const {
    QStringList all;
    for (const Received& each : received())
        all << each.path;
    return all;
}

QString Target::keyPattern(const QString& path) const {
    QStringList keys;
    QString pattern;
    for (const Received& each : received(path)) {
        const QString key = each.headers["idempotency-key"];
        if (!keys.contains(key))
            keys << key;
        pattern += QChar('a' + int(keys.indexOf(key)));
    }
    return pattern;
}

void Target::serve(QTcpSocket& socket, QByteArray& bytes) {
    bytes += socket.readAll();
    const qsizetype headEnd = bytes.indexOf("\r\n\r\n");
    if (headEnd < 0)
        return;
    const QStringList lines = QString::fromUtf8(bytes.left(headEnd)).split("\r\n");
    Received request{lines[0].section(' ', 1, 1), {}, bytes.mid(headEnd + 4), m_clock()};
    for (const QString& line : lines.sliced(1))
        request.headers.insert(line.section(':', 0, 0).toLower(), line.section(": ", 1));
    if (request.body.size() < request.headers.value("content-length").toLongLong())
        return;
    Response response;
    {
        const std::lock_guard lock(m_mutex);
        m_received << request;
        for (auto&& [path, responses] : m_responses.asKeyValueRange()) {
            if (request.path.startsWith(path))
                response = responses.size() > 1 ? responses.takeFirst() : responses.first();
        }
    }
    // One request a connection, so that the engine's client never repeats one of its own accord.
    if (response.status > 0)
        socket.write("HTTP/1.1 " + QByteArray::number(response.status) + " X\r\nConnection: close\r\n" +
                     (response.header.isEmpty() ? QByteArray() : response.header + "\r\n") +
                     "Content-Length: " + QByteArray::number(response.body.size()) + "\r\n\r\n" + response.body);
    if (response.status != Response::Never)
        socket.disconnectFromHost();
}

} // namespace redrive::test
