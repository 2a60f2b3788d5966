#include "core/domain/PrivateFiles.h"
#include "core/engine/config/Configuration.h"
#include "core/sql/Transaction.h"
#include "tests/replies/Responder.h"
#include "tests/replies/TestKafka.h"

using namespace redrive;
using namespace redrive::test;

class KafkaTest : public QObject {
    Q_OBJECT

    static void awaitMembership(const ReplyBench& bench, const TestKafka& kafka) {
        QTRY_COMPARE_WITH_TIMEOUT(bench.health(kafka.name("engine"))["level"].text(), "ok", PatienceMs);
    }

private slots:
    void eachTopicGivesItsOutcome_data() { onBothStores(); }
    void eachTopicGivesItsOutcome() {
        QFETCH(bool, postgres);
        TestKafka kafka;
        ReplyBench bench(kafka.configuration(), postgres);
        const QString good = bench.start();
        const TestKafka::Request request = kafka.take();
        QCOMPARE(request.body, Payment);
        QCOMPARE(request.key, "PAY-1001");
        kafka.reply("completed", request.correlationId, "{}");
        kafka.reply("completed", request.correlationId, "{}");
        bench.reach(good, "completed");

        const QString bad = bench.start(R"({"reference":"PAY-2"})");
        kafka.reply("errors", kafka.take().correlationId, R"({"message":"No such account"})");
        QCOMPARE(bench.reach(bad, "parked")["fault"]["message"].text(), "No such account");

        const QString garbled = bench.start(R"({"reference":"PAY-3"})");
        kafka.reply("errors", kafka.take().correlationId, "Version 2 is stale (optimistic locking)");
        QCOMPARE(bench.reach(garbled, "unreadable-reply")["fault"]["code"].text(), "reply.conflict");
        QVERIFY(bench.unmatched().empty());

        const QString renamed = bench.start(R"({"reference":"PAY-4"})");
        kafka.take();
        kafka.reply("completed", "another", R"({"recordId":"PAY-4"})");
        QTRY_COMPARE_WITH_TIMEOUT(bench.unmatched().size(), 1, PatienceMs);
        bench.expire(renamed, "id-mismatch");
        QCOMPARE(kafka.length("requests"), 4);
    }

    void anOffsetIsCommittedOnlyAfterItsReplyIsStored() {
        TestKafka kafka;
        ReplyBench bench(kafka.configuration(), false);
        const QString path = bench.start();
        const QByteArray id = kafka.take().correlationId;
        awaitMembership(bench, kafka);
        const auto database = bench.engine.database();
        database->execute("CREATE TRIGGER full BEFORE INSERT ON replies BEGIN SELECT RAISE(ABORT, 'disk full'); END");
        kafka.reply("completed", id, "{}");
        static std::atomic<bool> refused;
        refused = false;
        const QtMessageHandler usual =
            qInstallMessageHandler([](QtMsgType, const QMessageLogContext&, const QString& message) {
                refused = refused || message.contains("disk full");
            });
        const bool tried = QTest::qWaitFor([] { return refused.load(); }, PatienceMs);
        bench.engine.stop();
        qInstallMessageHandler(usual);
        QVERIFY(tried);
        QCOMPARE(kafka.committed("engine", "completed"), 0);

        database->execute("DROP TRIGGER full");
        bench.engine.start();
        bench.reach(path, "completed");
        QTRY_COMPARE_WITH_TIMEOUT(kafka.committed("engine", "completed"), 1, PatienceMs);
        QCOMPARE(kafka.length("requests"), 1);
    }

    void aRequestWhoseSendingWasInterruptedIsNotSentAgain() {
        TestKafka kafka;
        ReplyBench bench(kafka.configuration(), false);
        const QString path = bench.start();
        bench.reach(path, "waiting");
        bench.engine.stop();
        // The store as a crash just before the broker's receipt leaves it.
        bench.engine.database()->execute("UPDATE reply_waits SET stage = 1, kafka_partition = NULL");
        bench.engine.database()->execute("UPDATE flow_transactions SET phase = 4");
        bench.engine.start();
        QVERIFY_CONTAINS(bench.expire(path, "no-reply")["evidence"].text(), "receipt for the request was lost");
        QCOMPARE(kafka.length("requests"), 1);
    }

    void anUnreadRequestIsToldFromAnUnansweredOne() {
        TestKafka kafka;
        ReplyBench bench(kafka.configuration(), false);
        const QString read = bench.start();
        kafka.take();
        const QString unread = bench.start();
        bench.reach(bench.start(), "waiting");
        bench.reach(read, "waiting");
        const Json group = bench.health(kafka.name("responder"));
        QVERIFY_CONTAINS(group["detail"].text(), "2 messages unread");
        // Only a real broker tells that a group has no members.
        QCOMPARE(group["level"].text(), kafka.mock() ? "warning" : "failed");
        QVERIFY_CONTAINS(bench.expire(unread, "responder-down")["evidence"].text(), "offset 1 of");
        QVERIFY_CONTAINS(bench.reach(read, "no-reply")["evidence"].text(), "has read it");
        kafka.reply("completed", kafka.take().correlationId, "{}");
        bench.reach(unread, "completed");
        QCOMPARE(kafka.length("requests"), 3);
    }

    void aMissingRequestTopicIsNamedAtOnce() {
        TestKafka kafka("requests");
        const ReplyBench bench(kafka.configuration(), false);
        QCOMPARE(bench.health(kafka.name("requests"))["diagnosis"].text(), "topic-missing");
        const QString path = bench.start();
        QVERIFY_CONTAINS(bench.reach(path, "topic-missing")["evidence"].text(), kafka.name("requests"));
        kafka.createTopic("requests");
        // The producer learns of the topic with its next look at the cluster.
        const auto isSent = [&] {
            const QString phase = bench.engine.call("GET", path)["phase"].text();
            if (phase == "parked")
                bench.act(path, "retry");
            return phase == "waiting";
        };
        QTRY_VERIFY_WITH_TIMEOUT(isSent(), PatienceMs);
        QCOMPARE(kafka.length("requests"), 1);
    }

    void aMissingReplyTopicIsNamedWhenTimeRunsOut() {
        const TestKafka kafka("completed");
        ReplyBench bench(kafka.configuration(), false);
        QVERIFY_CONTAINS(bench.expire(bench.start(), "topic-missing")["evidence"].text(), kafka.name("completed"));
    }

    void aGroupWithAnotherStrategyIsNamed() {
        TestKafka kafka;
        kafka.occupyGroup();
        ReplyBench bench(kafka.configuration(), false);
        QTRY_COMPARE_WITH_TIMEOUT(bench.health(kafka.name("engine"))["diagnosis"].text(), "group-strategy-mismatch",
                                  PatienceMs);
        const QString path = bench.start();
        kafka.reply("completed", kafka.take().correlationId, "{}");
        QVERIFY_CONTAINS(bench.expire(path, "group-strategy-mismatch")["evidence"].text(),
                         kafka.mock() ? "INCONSISTENT_GROUP_PROTOCOL" : "members use roundrobin");
        kafka.freeGroup();
        bench.reach(path, "completed");
    }

    void aBrokerThatIsAwayIsNamed() {
        const TestKafka kafka;
        if (!kafka.mock())
            QSKIP("The tests do not stop a real broker.");
        ReplyBench bench(kafka.configuration(), false);
        const QString sent = bench.start();
        bench.reach(sent, "waiting");
        rd_kafka_mock_broker_set_down(kafka.mock(), 1);
        QVERIFY_CONTAINS(bench.expire(sent, "broker-unreachable")["evidence"].text(), kafka.brokers());
        const QString unsent = bench.start();
        QCOMPARE(bench.health(kafka.brokers())["diagnosis"].text(), "broker-unreachable");
        bench.reach(unsent, "broker-unreachable");
    }

    void mistakesAreReportedWithTheirLines_data() {
        QTest::addColumn<QByteArray>("kafka");
        QTest::addColumn<QString>("mistake");
        const QByteArray table = "[kafka]\nbrokers = 'kafka.invalid:9092'\n";
        QTest::newRow("no brokers") << QByteArray() << ":5: A Kafka step needs a [kafka] table";
        QTest::newRow("one topic twice") << table << ":7: The topic b has two roles";
        QTest::newRow("a guarded property")
            << QByteArray(table + "properties = { 'enable.auto.commit' = 'true' }\n") << ":3: Redrive sets";
        QTest::newRow("an unknown property")
            << QByteArray(table + "properties = { 'a.b' = 'c' }\n") << ":3: librdkafka has no property";
        QTest::newRow("a written password")
            << QByteArray(table + "properties = { 'sasl.password' = 'c' }\n") << ":3: A password comes from";
    }
    void mistakesAreReportedWithTheirLines() {
        QFETCH(QByteArray, kafka);
        QFETCH(QString, mistake);
        const QTemporaryDir folder;
        const QString file = folder.filePath("redrive.toml");
        must(writePrivateFile(file, kafka +
                                        "[[flow]]\nname = 'pay'\n[[flow.step]]\nname = 'confirm'\n"
                                        "kafka = { request_topic = 'a', completed_topic = 'b', error_topic = 'b' }\n"));
        QVERIFY_CONTAINS(errorOf(engine::readConfiguration(file)), mistake);
    }
};

REDRIVE_SUITE(KafkaTest)
#include "KafkaTest.moc"
