#include "core/engine/flows/HttpCaller.h"
#include "tests/support/core/Suite.h"
#include "tests/support/engine/EngineProcess.h"
#include "tests/support/engine/Target.h"
#include "tests/support/fineract/TlsServer.h"

#include <QLocale>

namespace redrive::test {

using namespace std::chrono_literals;

/// What passes between the engine's HTTP client and a target.
class CallsTest : public QObject {
    Q_OBJECT

    using CallResult = engine::flows::CallResult;
    using Delivery = CallResult::Delivery;
    static constexpr int PatienceMs = 60'000;
    const Target::Response m_kept{.keepAlive = true};

    struct Client {
        CallResult call(const QByteArray& url, const QByteArray& body = "{}") {
            const auto ended = std::make_shared<std::promise<CallResult>>();
            caller.send({{{&settings, url, {"Idempotency-Key: k"}, body},
                          [ended](CallResult result) { ended->set_value(std::move(result)); }}});
            return ended->get_future().get();
        }

        engine::flows::HttpTarget settings{.timeout = 60s, .direct = true};
        engine::flows::HttpCaller caller;
    };

    /// "1 1 2": the connection that each request came on.
    static QString connectionsOf(const Target& target) {
        QStringList numbers;
        for (const Target::Received& request : target.received())
            numbers << QString::number(request.connection);
        return numbers.join(' ');
    }

private slots:
    void aConnectionIsKeptUntilTheTargetEndsIt() {
        Target target(systemNow);
        target.answer("/", {m_kept, m_kept, {200}, m_kept});
        Client client;
        for (int calls = 0; calls < 5; ++calls)
            QCOMPARE(client.call(target.url()).status, 200);
        target.hangUp();
        QCOMPARE(client.call(target.url() + "/a b?c=d#e").status, 200);
        QCOMPARE(connectionsOf(target), "1 1 1 2 2 3");
        QCOMPARE(target.paths().last(), "/a%20b?c=d");
    }

    void aCallOnAKeptConnectionThatClosesGoesOnceMore() {
        Target target(systemNow);
        target.answer("/", {m_kept, {Target::Response::HangUp}, m_kept, {Target::Response::HangUp}});
        Client client;
        QVERIFY(!client.call(target.url()).sentTwice);
        const CallResult repeated = client.call(target.url());
        QCOMPARE(repeated.status, 200);
        QVERIFY(repeated.sentTwice);
        QCOMPARE(client.call(target.url()).delivery, Delivery::Lost);
        QCOMPARE(connectionsOf(target), "1 1 2 2 3");
        QCOMPARE(target.keyPattern(), "aaaaa");
    }

    void aCallThatTimesOutTakesItsConnectionWithIt() {
        Target target(systemNow);
        target.answer("/", {{Target::Response::Never}});
        Client client{{.timeout = 200ms, .direct = true}};
        QVERIFY(client.call(target.url()).delivery != Delivery::Answered);
        QTRY_COMPARE_WITH_TIMEOUT(target.openConnections(), 0, PatienceMs);
    }

    void answers_data() {
        QTest::addColumn<QByteArrayList>("pieces");
        QTest::addColumn<bool>("keptOpen");
        QTest::addColumn<QString>("read");
        QTest::addColumn<QString>("connections");
        const QByteArray ok = "HTTP/1.1 200 OK\r\n";
        const QByteArray chunked = ok + "Transfer-Encoding: chunked\r\n\r\n";
        const QByteArray whole = ok + "Content-Length: 2\r\n\r\nab";
        using Pieces = QByteArrayList;
        QTest::newRow("in pieces") << Pieces{"HTT", whole.sliced(3, 20), whole.sliced(23).chopped(1), "b"} << true
                                   << "200 ab" << "1 1";
        QTest::newRow("chunked") << Pieces{chunked + "2\r", "\nab\r\n1;x=y\r\nc", "\r\n0\r\nA: b\r\n", "\r\n"} << true
                                 << "200 abc" << "1 1";
        QTest::newRow("ended by the close") << Pieces{ok + "\r\na", "b"} << false << "200 ab" << "1 2";
        QTest::newRow("HTTP/1.0") << Pieces{"HTTP/1.0" + whole.sliced(8)} << true << "200 ab" << "1 2";
        QTest::newRow("no content") << Pieces{"HTTP/1.1 204 \r\n\r\n"} << true << "204 " << "1 1";
        QTest::newRow("no reason phrase") << Pieces{"HTTP/1.1 200" + whole.sliced(15)} << true << "200 ab" << "1 1";
        QTest::newRow("100 Continue") << Pieces{"HTTP/1.1 100 Continue\r\n\r\n", whole} << true << "200 ab" << "1 1";
        QTest::newRow("an interim answer's headers are its own")
            << Pieces{"HTTP/1.1 103 Hints\r\nConnection: close\r\n\r\n" + whole} << true << "200 ab" << "1 1";
        QTest::newRow("bytes after the answer") << Pieces{whole + whole} << true << "200 ab" << "1 2";
        QTest::newRow("cut short") << Pieces{whole.chopped(1)} << false << "The target closed it" << "1 2";
        QTest::newRow("cut between chunks")
            << Pieces{chunked + "2\r\nab\r\n"} << false << "The target closed it" << "1 2";
        QTest::newRow("only 100 Continue")
            << Pieces{"HTTP/1.1 100 Continue\r\n\r\n"} << false << "The target closed it" << "1 2";
        QTest::newRow("not HTTP") << Pieces{"220 mail ready\r\n"} << true << "The answer is not HTTP" << "1 2";
        QTest::newRow("an endless head") << Pieces{ok + "A: " + QByteArray(1 << 20, 'a')} << true
                                         << "The answer is not HTTP" << "1 2";
    }
    void answers() {
        QFETCH(QByteArrayList, pieces);
        QFETCH(bool, keptOpen);
        Target target(systemNow);
        target.answer("/", {{.keepAlive = keptOpen, .raw = pieces}, {201}});
        Client client;
        const CallResult result = client.call(target.url());
        QTEST(result.delivery == Delivery::Lost ? result.problem : QString::number(result.status) + ' ' + result.body,
              "read");
        QCOMPARE(client.call(target.url()).status, 201);
        QTEST(connectionsOf(target), "connections");
    }

    void aLargeRequestGoesWholeAndALargeAnswerIsCut() {
        const QByteArray large = QByteArray("0123456789").repeated(400'000);
        Target target(systemNow);
        target.answer("/", {{.body = large, .keepAlive = true}, m_kept});
        Client client;
        QVERIFY(client.call(target.url(), large).body == large.first(engine::flows::HttpCaller::LargestAnswer));
        QVERIFY(target.received().first().body == large);
        QCOMPARE(client.call(target.url()).body, "{}");
        QCOMPARE(connectionsOf(target), "1 1");
    }

    void retryAfterIsSecondsOrADate() {
        Target target(systemNow);
        Client client;
        const auto waitFor = [&](const QByteArray& value) {
            target.answer("/", {{503, "{}", "Retry-After: " + value}});
            return client.call(target.url()).retryAfter;
        };
        const QDateTime later = QDateTime::currentDateTimeUtc().addSecs(7200);
        const Duration untilLater = waitFor(QLocale::c().toString(later, "ddd, dd MMM yyyy HH:mm:ss 'GMT'").toLatin1());
        QVERIFY(untilLater > 1h && untilLater <= 2h);
        QCOMPARE(waitFor("120"), 2min);
        QCOMPARE(waitFor("Fri, 31 Dec 2100 23:59:59 GMT"), 24h);
        QCOMPARE(waitFor("Sun, 06 Nov 1994 08:49:37 GMT"), 0s);
        QCOMPARE(waitFor("soon"), 0s);
    }

    void httpsTrustsTheGivenAuthorityOrKeyAndNothingElse() {
        const TlsServer own;
        const TlsServer other;
        EngineProcess serve;
        serve.start({"--tls-cert", own.certificateFile(), "--tls-key", own.keyFile()});
        const QByteArray url = serve.admin().atRoot().baseUrl.toEncoded() + "/health";
        const auto outcome = [&](const QString& caFile, const QByteArray& pinnedKey) {
            Client client{{.method = "GET", .direct = true, .caFile = caFile, .pinnedKey = pinnedKey}};
            const CallResult first = client.call(url);
            if (first.delivery == Delivery::NotSent)
                return QString("not sent");
            // The same connection again, and then an answer that only the close ends.
            return QString("%1 %2 %3")
                .arg(first.status)
                .arg(client.call(url).status)
                .arg(client.call(own.url().toEncoded()).status);
        };
        QCOMPARE(outcome(own.certificateFile(), {}), "200 200 200");
        QCOMPARE(outcome({}, own.pinnedKey()), "200 200 200");
        QCOMPARE(outcome({}, {}), "not sent");
        QCOMPARE(outcome(other.certificateFile(), {}), "not sent");
        QCOMPARE(outcome(own.certificateFile(), other.pinnedKey()), "not sent");
    }
};

REDRIVE_SUITE(CallsTest)

} // namespace redrive::test

#include "CallsTest.moc"
