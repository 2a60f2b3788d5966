#include "core/engine/store/TaskQueue.h"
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
    static std::unique_ptr<QTcpSocket> connectTo(const server::HttpServer& server, const QString& from = "127.0.0.1") {
        auto socket = std::make_unique<QTcpSocket>();
        socket->bind(QHostAddress(from));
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

    /// Keeps the requests for /hold unanswered until it ends, and answers /N with N bytes.
    struct Holding {
        explicit Holding(const server::HttpLimits& limits)
            : http(must(server::HttpServer::listen(
                  {}, limits, [this](const server::HttpRequest& request, const auto& respond) {
                      if (request.target != "/hold")
                          return respond({200, QByteArray(request.target.sliced(1).toInt(), 'x')});
                      held.push(respond);
                      ++count;
                  }))) {}
        ~Holding() { release(); }
        Q_DISABLE_COPY_MOVE(Holding)

        void release() {
            for (const engine::Respond& respond : held.takeWaiting(100))
                respond({});
        }

        engine::TaskQueue<engine::Respond> held;
        std::atomic<int> count = 0;
        std::unique_ptr<server::HttpServer> http;
    };

    static QByteArray announcing(const QByteArray& path, int bytes) {
        return "POST " + path + " HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: " + QByteArray::number(bytes) +
               "\r\n\r\n";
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

    void slowClientsMakeWayForOthers() {
        const auto server = echo({.connections = 4});
        const auto regular = connectTo(*server, "127.0.0.2");
        std::vector<std::unique_ptr<QTcpSocket>> slow(20);
        for (auto& socket : slow) {
            socket = connectTo(*server);
            QVERIFY_CONTAINS(exchange(*socket, announcing("/", 5), "\r\n\r\n"), "100 Continue");
        }
        QVERIFY_CONTAINS(exchange(*connectTo(*server), "GET / HTTP/1.1\r\n\r\n", "\r\n\r\n"), "200 OK");
        QVERIFY_CONTAINS(exchange(*regular, "GET / HTTP/1.1\r\n\r\n", "\r\n\r\n"), "200 OK");
        QCOMPARE(exchange(*slow.front(), {}, "never"), "");
    }

    void oneAddressCannotFillTheConnectionsWithWork() {
        Holding server({.connections = 2});
        const std::array busy{connectTo(*server.http), connectTo(*server.http)};
        for (const auto& socket : busy)
            socket->write("GET /hold HTTP/1.1\r\n\r\n");
        QTRY_COMPARE_WITH_TIMEOUT(server.count, 2, PatienceMs);
        QVERIFY_CONTAINS(exchange(*connectTo(*server.http), {}, "at once"), "503 Service Unavailable");
        QVERIFY_CONTAINS(exchange(*connectTo(*server.http, "127.0.0.2"), "GET /0 HTTP/1.1\r\n\r\n", "\r\n\r\n"),
                         "200 OK");
    }

    void largeBodiesAndAnswersShareAMemoryCap() {
        constexpr int Large = 600'000;
        Holding server({.heldBytes = 1'000'000, .grace = 1h});
        const auto first = connectTo(*server.http);
        QVERIFY_CONTAINS(exchange(*first, announcing("/hold", Large), "\r\n\r\n"), "100 Continue");
        first->write(QByteArray(Large, 'x'));
        QTRY_COMPARE_WITH_TIMEOUT(server.count, 1, PatienceMs);
        for (const QByteArray& large : {announcing("/0", Large), QByteArray("GET /600000 HTTP/1.1\r\n\r\n")})
            QVERIFY_CONTAINS(exchange(*connectTo(*server.http), large, "in a moment"), "at most 1,000,000 bytes");
        QVERIFY_CONTAINS(exchange(*connectTo(*server.http), announcing("/0", 60'000), "\r\n\r\n"), "100 Continue");
        server.release();
        QVERIFY_CONTAINS(exchange(*first, {}, "\r\n\r\n"), "200 OK");
        QVERIFY_CONTAINS(exchange(*connectTo(*server.http), announcing("/0", Large), "\r\n\r\n"), "100 Continue");
    }

    void aClientThatDawdlesLosesItsMemory() {
        Holding server({.heldBytes = 1'000'000, .grace = 0ms});
        const auto neverSends = connectTo(*server.http);
        QVERIFY_CONTAINS(exchange(*neverSends, announcing("/0", 900'000), "\r\n\r\n"), "100 Continue");
        const auto neverReads = connectTo(*server.http);
        QVERIFY(exchange(*neverReads, "GET /50000000 HTTP/1.1\r\n\r\n", "200 OK").startsWith("HTTP/1.1 200"));
        QVERIFY_CONTAINS(exchange(*connectTo(*server.http), announcing("/0", 900'000), "\r\n\r\n"), "100 Continue");
        QCOMPARE(exchange(*neverSends, {}, "never"), "");
        QVERIFY(neverReads->waitForDisconnected(PatienceMs) && neverReads->bytesAvailable() < 49'000'000);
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
            {"POST", "/authentication", QByteArray(20'000, ' '), 413, "error.msg.request.body.too.large"},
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
