#include "core/server/HttpServer.h"
#include "tests/support/engine/BothStores.h"

#include <QTcpSocket>

#include <future>
#include <thread>

namespace redrive::test {

using namespace std::chrono_literals;

class HttpTest : public QObject {
    Q_OBJECT

    static constexpr int PatienceMs = 60'000;

    /// A server that answers with the request's body.
    static std::unique_ptr<server::HttpServer> echo(const server::HttpLimits& limits = {}) {
        return must(server::HttpServer::listen(
            {}, limits, [](const server::HttpRequest& request, const auto& respond) { respond({200, request.body}); }));
    }
    static std::unique_ptr<QTcpSocket> connectTo(const server::HttpServer& server) {
        auto socket = std::make_unique<QTcpSocket>();
        socket->connectToHost("127.0.0.1", server.endpoint().port);
        socket->waitForConnected(PatienceMs);
        return socket;
    }
    static QString exchange(QTcpSocket& socket, const QByteArray& sent, const QByteArray& awaited) {
        socket.write(sent);
        QByteArray received = socket.readAll();
        while (!received.contains(awaited) && socket.waitForReadyRead(PatienceMs))
            received += socket.readAll();
        return received;
    }

private slots:
    void refusesBeforeItBuffers_data() {
        QTest::addColumn<QByteArray>("sent");
        QTest::addColumn<QByteArray>("awaited");
        const QByteArray post = "POST / HTTP/1.1\r\n";
        QTest::newRow("a body announced too long") << post + "Content-Length: 600000000\r\nExpect: 100-continue\r\n\r\n"
                                                   << QByteArray("4,194,304 bytes");
        QTest::newRow("a chunk too long") << post + "Transfer-Encoding: chunked\r\n\r\n500000\r\n"
                                          << QByteArray("413 Payload Too Large");
        QTest::newRow("a long header") << post + "X: " + QByteArray(20'000, 'x') << QByteArray("16,384 bytes");
        QTest::newRow("not HTTP") << QByteArray("\x16\x03\x01 hello\r\n\r\n") << QByteArray("not an HTTP request");
    }
    void refusesBeforeItBuffers() {
        QFETCH(QByteArray, sent);
        QFETCH(QByteArray, awaited);
        const auto server = echo();
        const QString answer = exchange(*connectTo(*server), sent, awaited);
        QVERIFY2(answer.startsWith("HTTP/1.1 4") && answer.contains(awaited), qPrintable(answer));
    }

    void invitesABodyAndKeepsTheConnection() {
        const auto server = echo();
        const auto socket = connectTo(*server);
        QCOMPARE(exchange(*socket, "POST / HTTP/1.1\r\nContent-Length: 5\r\nExpect: 100-continue\r\n\r\n", "\r\n\r\n"),
                 "HTTP/1.1 100 Continue\r\n\r\n");
        QVERIFY_CONTAINS(exchange(*socket, "first", "first"), "\r\n\r\nfirst");
        const QByteArray chunked =
            "POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nag\r\n3\r\nain\r\n0\r\n\r\n";
        QVERIFY_CONTAINS(exchange(*socket, chunked, "again"), "\r\n\r\nagain");
    }

    void closesAConnectionThatStalls() {
        const auto server = echo({.patience = 50ms});
        const auto socket = connectTo(*server);
        QCOMPARE(exchange(*socket, "POST / HTTP/1.1\r\n", "never"), "");
        QCOMPARE(socket->state(), QAbstractSocket::UnconnectedState);
    }

    void limitsConnections() {
        const auto server = echo({.connections = 1});
        const auto first = connectTo(*server);
        QVERIFY_CONTAINS(exchange(*connectTo(*server), {}, "at once"), "503 Service Unavailable");
        QVERIFY_CONTAINS(exchange(*first, "GET / HTTP/1.1\r\n\r\n", "\r\n\r\n"), "200 OK");
    }

    void answersWhatItHasTakenBeforeItStops() {
        std::promise<engine::Respond> taken;
        auto server = must(
            server::HttpServer::listen({}, {}, [&](const auto&, const auto& respond) { taken.set_value(respond); }));
        const auto idle = connectTo(*server);
        const auto busy = connectTo(*server);
        busy->write("GET / HTTP/1.1\r\n\r\n");
        busy->flush();
        const engine::Respond respond = taken.get_future().get();
        const std::jthread stopping([&] { server.reset(); });
        const bool idleWasClosed = idle->waitForDisconnected(PatienceMs);
        respond({200, "late"});
        QVERIFY(idleWasClosed);
        QVERIFY_CONTAINS(exchange(*busy, {}, "late"), "Connection: close\r\n\r\nlate");
    }

    void listensOnLoopbackOnlyAndNamesATakenPort() {
        QVERIFY_CONTAINS(errorOf(server::HttpServer::listen({"0.0.0.0"}, {}, {})), "loopback only");
        const auto server = echo();
        QVERIFY_CONTAINS(errorOf(server::HttpServer::listen(server->endpoint(), {}, {})), "Address already in use");
    }
};

class BadRequestTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { onBothStores(); }

    void isNamedAndLeavesNoRow() {
        const TestEngine engine = engineOnThisStore();
        const std::vector<std::tuple<QByteArray, QString, QByteArray, int, QString>> cases{
            {"POST", "/clients", "{\"officeId\":", 400, "error.msg.invalid.request.body"},
            {"POST", "/clients", "[]", 400, "error.msg.invalid.request.body"},
            {"POST", "/clients", "{\"a\":\"\xff\"}", 400, "error.msg.invalid.request.body"},
            {"POST", "/clients", QByteArray(100'000, '['), 400, "error.msg.invalid.request.body"},
            {"POST", "/clients", QByteArray(5 << 20, ' '), 413, "error.msg.request.body.too.large"},
            {"POST", "/savingsaccounts/1?command=close", "{}", 400, "error.msg.query.parameter.value.unsupported"},
            {"DELETE", "/clients", "{}", 405, "error.msg.method.not.allowed"},
            {"GET", "/clients/one", "", 404, "error.msg.path.invalid"},
            {"GET", "/businessdate/%00", "", 404, "error.msg.businessdate.not.found"},
        };
        for (const auto& [method, path, body, status, code] : cases) {
            const Reply reply = engine.send(method, path, body);
            QCOMPARE(reply.code(), code);
            QCOMPARE(reply.status, status);
        }
        QCOMPARE(engine.send("GET", "/audits").body, "[]");
    }
};

REDRIVE_SUITE(HttpTest)
REDRIVE_SUITE(BadRequestTest)

} // namespace redrive::test

#include "HttpTest.moc"
