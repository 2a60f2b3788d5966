#include "core/domain/JsonWriter.h"
#include "core/server/Server.h"
#include "tests/replies/Responder.h"
#include "tests/support/engine/Target.h"

#include <QFile>

using namespace redrive;
using namespace redrive::test;
using namespace std::chrono_literals;

class CallbackTest : public QObject {
    Q_OBJECT
private slots:
    void initTestCase_data() { onBothStores(); }

    void theReplyEndsTheWaitAndItsRepeatsChangeNothing() {
        const Responder responder;
        const ReplyBench bench(responder.flow() + "add_fields = { receipt = 'receipt' }\n");
        const QString path = bench.start();
        QCOMPARE(bench.reach(path, "waiting")["status"].text(), "IN_PROGRESS");
        const QByteArray id = responder.request().correlationId;
        QCOMPARE(responder.request().body, Payment);
        QCOMPARE(bench.reply(id, R"({"status":"IN_PROGRESS"})"), "progress");
        QCOMPARE(bench.reply(id, R"({"status":"COMPLETED","receipt":"R-7"})"), "matched");
        const Json done = bench.reach(path, "completed");
        QCOMPARE(done["fields"]["receipt"].text(), "R-7");
        QCOMPARE(bench.reply(id), "repeated");
        QCOMPARE(bench.engine.call("GET", path).raw(), done.raw());

        QCOMPARE(bench.reply(id, R"({"status":"ERROR"})"), "unmatched");
        QCOMPARE(bench.engine.call("GET", path)["status"].text(), "COMPLETED");
        QCOMPARE(bench.unmatched().size(), 1);
        QCOMPARE(responder.count(), 1);
    }

    void aReplyMayOvertakeTheAnswerToItsRequest() {
        Responder responder;
        responder.hold();
        const ReplyBench bench(responder.flow());
        const QString path = bench.start();
        const QString reception = bench.reply(responder.request().correlationId);
        responder.release();
        QCOMPARE(reception, "matched");
        bench.reach(path, "completed");
    }

    void aCallerWaitsOrPollsOnOnePath() {
        const Responder responder;
        const ReplyBench bench(responder.flow());
        const Reply impatient = bench.engine.send("POST", "/recovery/flows/pay/transactions?wait=0.1", Payment);
        QCOMPARE(impatient.status, 202);
        auto patient = std::async(std::launch::async, [&] {
            return bench.engine.send("POST", "/recovery/flows/pay/transactions?wait=100", Payment);
        });
        bench.reply(responder.request(1).correlationId);
        bench.reply(responder.request(0).correlationId);
        QCOMPARE(patient.get().status, 200);
    }

    void theWaitSurvivesARestart() {
        const Responder responder;
        ReplyBench bench(responder.flow());
        const QString path = bench.start();
        bench.reach(path, "waiting");
        bench.engine.stop();
        bench.engine.start();
        QCOMPARE(bench.reply(responder.request().correlationId), "matched");
        bench.reach(path, "completed");
        QCOMPARE(responder.count(), 1);
    }

    void anotherEngineTakesTheReplyAndTheWaitingCallerHears() {
        if (!onPostgres())
            return;
        const Responder responder;
        const ReplyBench bench(responder.flow());
        const QTemporaryDir folder;
        const auto configuration =
            must(engine::readConfiguration(engine::usualConfigurationFile(bench.engine.dataFolder())));
        const auto other = must(server::Server::start(
            must(engine::Engine::open({folder.path(), bench.engine.databaseUrl()}, bench.clock.clock(), configuration)),
            {}));
        const QString path = bench.start();
        bench.reach(path, "waiting");
        // Longer than the client waits, so only being told can end it well.
        auto caller = std::async(std::launch::async, [&] { return bench.engine.send("GET", path + "?wait=300"); });
        QCOMPARE(caller.wait_for(200ms), std::future_status::timeout);
        const Caller replier{.baseUrl = other->baseUrl(), .correlationId = responder.request().correlationId};
        QCOMPARE(replier.send("POST", "/recovery/replies", Completed).status, 202);
        QCOMPARE(caller.get().json()["status"].text(), "COMPLETED");
    }

    void silenceGoesToAPersonAndALateReplyStillClosesIt() {
        const Responder responder;
        ReplyBench bench(responder.flow({}) + "retry = { count = 3, interval = 0 }\n");
        const QString path = bench.start();
        const Json parked = bench.expire(path, "no-reply");
        QCOMPARE(parked["state"].text(), "open.faulted");
        QCOMPARE(parked["retryKey"].text(), "same");
        QVERIFY_CONTAINS(parked["evidence"].text(), responder.request().correlationId + " within 60 s");
        QVERIFY_CONTAINS(parked["advice"].text(), "late reply");
        QCOMPARE(bench.reply(responder.request().correlationId), "matched");
        QVERIFY(!bench.reach(path, "completed")["diagnosis"].hasValue());
        QCOMPARE(responder.count(), 1);
    }

    void aRetryAfterSilenceKeepsItsIds() {
        const Responder responder;
        ReplyBench bench(responder.flow());
        const QString path = bench.start();
        bench.expire(path, "no-reply");
        QCOMPARE(bench.act(path, "retry").status, 202);
        QCOMPARE(responder.request(1).correlationId, responder.request(0).correlationId);
        QCOMPARE(responder.request(1).idempotencyKey, responder.request(0).idempotencyKey);
        // The error may answer only the second request, so it frees no key.
        bench.reply(responder.request().correlationId, R"({"status":"ERROR","message":"Duplicate"})");
        QCOMPARE(bench.reach(path, "parked")["retryKey"].text(), "same");
        QCOMPARE(bench.reply(responder.request().correlationId), "matched");
        bench.reach(path, "completed");
    }

    void anErrorFreesNoKeyOfARequestThatWentTwice() {
        Target responder(systemNow);
        responder.answer("/", {{.status = 202, .keepAlive = true}, {Target::Response::HangUp}, {202}});
        const ReplyBench bench(
            "[[flow]]\nname = 'pay'\n[[flow.step]]\nname = 'ask'\nreply = { timeout = 60 }\nurl = '" + responder.url() +
            "'\n");
        bench.reach(bench.start(), "waiting");
        const QString path = bench.start();
        bench.reach(path, "waiting");
        QCOMPARE(responder.keyPattern(), "abb");
        bench.reply(responder.received().last().headers["x-correlation-id"].toLatin1(), R"({"status":"ERROR"})");
        QCOMPARE(bench.reach(path, "parked")["retryKey"].text(), "same");
    }

    void aReplyIsNotTakenForAnEditThatItMayNotAnswer() {
        const Responder responder;
        ReplyBench bench(responder.flow());
        const QString path = bench.start();
        JsonObject edit;
        edit.add("version", bench.expire(path, "no-reply")["version"].integer()).add("reason", "a test");
        bench.engine.call("POST", path + "?command=retry", edit.add("payload", R"({"amount":99})").text());
        bench.reply(responder.request(1).correlationId);
        QCOMPARE(bench.reach(path, "parked")["fault"]["code"].text(), "edit.not.applied");
    }

    void aRetryAfterAnErrorIsNotEndedByThatErrorAgain() {
        const Responder responder;
        const ReplyBench bench(responder.flow());
        const QString path = bench.start();
        const QByteArray error = R"({"status":"ERROR","message":"Account is closed"})";
        bench.reply(responder.request().correlationId, error);
        const Json parked = bench.reach(path, "parked");
        QCOMPARE(parked["fault"]["message"].text(), "Account is closed");
        QVERIFY(!parked["diagnosis"].hasValue());
        bench.act(path, "retry");
        QVERIFY(responder.request(1).idempotencyKey != responder.request(0).idempotencyKey);
        QCOMPARE(bench.reply(responder.request(0).correlationId, error), "repeated");
        QCOMPARE(bench.reply(responder.request(1).correlationId), "matched");
        bench.reach(path, "completed");
    }

    void successAfterAnAbortIsPutBeforeAPerson() {
        const Responder responder;
        ReplyBench bench(responder.flow());
        const QString path = bench.start();
        bench.expire(path, "no-reply");
        bench.act(path, "abort");
        QCOMPARE(bench.reply(responder.request().correlationId), "unmatched");
        QVERIFY_CONTAINS(bench.reach(path, "aborted")["history"].children().back()["note"].text(), "the work was done");
    }

    void theJobLogIsAskedWhenTimeRunsOut_data() {
        QTest::addColumn<int>("status");
        QTest::addColumn<QByteArray>("answer");
        QTest::addColumn<QString>("phase");
        QTest::addColumn<QString>("cause");
        QTest::newRow("done") << 200 << Completed << "completed" << "";
        QTest::newRow("failed") << 200 << QByteArray(R"({"status":"ERROR"})") << "parked" << "reply.error";
        QTest::newRow("not begun") << 200 << QByteArray(R"({"status":"NEW"})") << "parked" << "responder-down";
        QTest::newRow("unknown to it") << 404 << QByteArray() << "parked" << "no-reply";
        QTest::newRow("its own error is not the job's")
            << 500 << QByteArray(R"({"status":"ERROR"})") << "parked" << "no-reply";
    }
    void theJobLogIsAskedWhenTimeRunsOut() {
        QFETCH(int, status);
        QFETCH(QByteArray, answer);
        QFETCH(QString, phase);
        Responder responder;
        responder.setJobLog({status, answer});
        ReplyBench bench(responder.flow(responder.jobLogSetting()));
        const QString path = bench.start();
        bench.reach(path, "waiting");
        bench.clock.advance(60s);
        QTEST(bench.reach(path, phase)["fault"]["code"].text(), "cause");
        QCOMPARE(responder.questions(), {"GET /jobs/" + responder.request().correlationId});
        QCOMPARE(responder.count(), 1);
    }

    void workInProgressEarnsMoreTimeButNotForEver() {
        Responder responder;
        responder.setJobLog({200, R"({"status":"IN_PROGRESS"})"});
        ReplyBench bench(responder.flow(responder.jobLogSetting()));
        const QString path = bench.start();
        for (int asked = 1; asked <= 3; ++asked) {
            bench.reach(path, "waiting");
            bench.clock.advance(60s);
            QTRY_COMPARE_WITH_TIMEOUT(responder.questions().size(), asked, PatienceMs);
        }
        QVERIFY_CONTAINS(bench.expire(path, "no-reply")["evidence"].text(), "in progress");

        responder.setJobLog({200, Completed});
        bench.act(path, "retry");
        bench.reach(path, "completed");
        QCOMPARE(responder.count(), 1);
    }

    void aChangedFormatFailsAtOnceAndKeepsTheBytes_data() {
        QTest::addColumn<QByteArray>("body");
        QTest::addColumn<QString>("code");
        QTest::addColumn<QString>("message");
        QTest::newRow("plain text") << QByteArray("Ledger is closed") << "unreadable-reply" << "Ledger is closed";
        QTest::newRow("a lock") << QByteArray("Cannot update record 7 (optimistic locking)") << "reply.conflict"
                                << "record 7";
        QTest::newRow("another shape") << QByteArray(R"({"ok":true})") << "unreadable-reply" << "has no";
        QTest::newRow("binary") << QByteArray("\0\xff\x01", 3) << "unreadable-reply" << "not a JSON object";
    }
    void aChangedFormatFailsAtOnceAndKeepsTheBytes() {
        QFETCH(QByteArray, body);
        QFETCH(QString, message);
        const Responder responder;
        const ReplyBench bench(responder.flow());
        const QString path = bench.start();
        QCOMPARE(bench.reply(responder.request().correlationId, body), "matched");
        const Json parked = bench.reach(path, "unreadable-reply");
        QTEST(parked["fault"]["code"].text(), "code");
        QVERIFY_CONTAINS(parked["fault"]["message"].text(), message);
        const Json kept = bench.engine.call("GET", path + "/replies").children().at(0)["replies"].children().at(0);
        QCOMPARE(
            QByteArray::fromBase64(bench.engine.call("GET", "/recovery/replies/" + kept["id"].text())["bytes"].bytes()),
            body);
        QCOMPARE(bench.reply(responder.request().correlationId), "matched");
        bench.reach(path, "completed");
    }

    void aReplyUnderAnotherIdIsNamedAndMatchedOnlyByHand() {
        const Responder responder;
        ReplyBench bench(responder.flow());
        const QString named = bench.start();
        const QString other = bench.start(R"({"reference":"PAY-1002"})");
        bench.reach(other, "waiting");
        const QByteArray stray = R"({"status":"COMPLETED","record":{"sourceId":"PAY-1001"}})";
        QCOMPARE(bench.reply("changed-id", stray), "unmatched");
        QCOMPARE(bench.reply("changed-id", stray), "unmatched");
        QCOMPARE(bench.unmatched().size(), 1);
        const qint64 strayId = bench.unmatched()[0]["id"].integer().value();
        QVERIFY_CONTAINS(bench.expire(named, "id-mismatch")["evidence"].text(), "changed-id");
        bench.reach(other, "no-reply");
        QCOMPARE(bench.act(other, "match").status, 409);

        QCOMPARE(bench.act(named, "match").status, 202);
        QVERIFY_CONTAINS(QString::fromUtf8(bench.reach(named, "completed")["history"].raw()), R"("user":"operator")");
        QVERIFY(bench.unmatched().empty());
        QCOMPARE(bench.act(other, "match", strayId).code(), "error.msg.reply.taken");

        // One that comes after the timeout changes the diagnosis.
        QCOMPARE(bench.reply({}, R"({"status":"COMPLETED","message":"Booked PAY-1002."})"),
                 "error.msg.reply.correlation.missing");
        bench.reach(other, "id-mismatch");
        QCOMPARE(responder.count(), 2);
    }

    void theHealthCheckFindsATargetThatIsDown() {
        auto responder = std::make_unique<Responder>();
        const QString url = responder->url();
        const ReplyBench bench(responder->flow());
        QCOMPARE(bench.health(url)["level"].text(), "ok");
        QCOMPARE(responder->count(), 0);
        responder.reset();
        QCOMPARE(bench.health(url)["level"].text(), "failed");
        QVERIFY_CONTAINS(bench.health(url)["detail"].text(), "pay/confirm");
    }
};

REDRIVE_SUITE(CallbackTest)
#include "CallbackTest.moc"
