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
                                 [this, socket, number = ++m_connections, bytes = QByteArray()]() mutable {
                                     serve(*socket, number, bytes);
                                 });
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

void Target::answerBy(std::function<Response(const Received&)> respond) {
    const std::lock_guard lock(m_mutex);
    m_respond = std::move(respond);
}

void Target::hangUp() {
    m_thread.call([this] {
        for (QTcpSocket* socket : m_server->findChildren<QTcpSocket*>())
            socket->disconnectFromHost();
    });
}

int Target::openConnections() {
    return m_thread.call([this] { return int(m_server->findChildren<QTcpSocket*>().size()); });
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

void Target::serve(QTcpSocket& socket, int connection, QByteArray& bytes) {
    bytes += socket.readAll();
    const qsizetype headEnd = bytes.indexOf("\r\n\r\n");
    if (headEnd < 0)
        return;
    const QStringList lines = QString::fromUtf8(bytes.left(headEnd)).split("\r\n");
    Received request{lines[0].section(' ', 1, 1), {}, bytes.mid(headEnd + 4), m_clock(), connection};
    for (const QString& line : lines.sliced(1))
        request.headers.insert(line.section(':', 0, 0).toLower(), line.section(": ", 1));
    if (request.body.size() < request.headers.value("content-length").toLongLong())
        return;
    bytes.clear();
    const Response response = responseTo(request);
    for (const QByteArray& piece : response.raw) {
        socket.write(piece);
        socket.flush();
        QThread::msleep(2);
    }
    if (response.status > 0 && response.raw.isEmpty())
        socket.write("HTTP/1.1 " + QByteArray::number(response.status) + " X\r\n" +
                     (response.keepAlive ? "" : "Connection: close\r\n") +
                     (response.header.isEmpty() ? QByteArray() : response.header + "\r\n") +
                     "Content-Length: " + QByteArray::number(response.body.size()) + "\r\n\r\n" + response.body);
    if (response.status != Response::Never && !response.keepAlive)
        socket.disconnectFromHost();
}

Target::Response Target::responseTo(const Received& request) {
    const std::lock_guard lock(m_mutex);
    m_received << request;
    if (m_respond)
        return m_respond(request);
    Response response;
    for (auto&& [path, responses] : m_responses.asKeyValueRange()) {
        if (request.path.startsWith(path))
            response = responses.size() > 1 ? responses.takeFirst() : responses.first();
    }
    return response;
}

} // namespace redrive::test
