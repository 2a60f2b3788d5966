#include "tests/replies/Responder.h"
#include "tests/replies/TestKafka.h"
#include "tests/support/desk/Redrivectl.h"

using namespace redrive;
using namespace redrive::test;

class ReplyDeskTest : public QObject {
    Q_OBJECT
private slots:
    void anOperatorReadsTheDiagnosisAndMatchesTheReply() {
        const Responder responder;
        ReplyBench bench(responder.flow(), false);
        const Redrivectl ctl(bench.engine.baseUrl());
        const QString named = bench.start();
        const QString silent = bench.start(R"({"reference":"PAY-1002"})");
        bench.reach(silent, "waiting");
        bench.reply("changed-id", R"({"status":"COMPLETED","recordId":"PAY-1001"})");
        const QString id = bench.expire(named, "id-mismatch")["id"].text();
        bench.reach(silent, "no-reply");

        const Json shown = ctl.json({"show", "transactions", id});
        QCOMPARE(shown["state"].text(), "unknown");
        QCOMPARE(shown["verdict"].text(), "needs-decision");
        QCOMPARE(shown["diagnosis"].text(), "id-mismatch");
        QVERIFY_CONTAINS(shown["evidence"].text(), "changed-id");
        QVERIFY_CONTAINS(ctl.run({"show", "transactions", id}).output, "match them by hand");

        const std::vector<Json> strays = ctl.json({"list", "rejections"}).children();
        QCOMPARE(strays.size(), 1);
        QCOMPARE(strays[0]["verdict"].text(), "blocked");
        QVERIFY_CONTAINS(ctl.run({"show", "rejections", strays[0]["id"].text()}).output, "record of transaction " + id);

        const Json run = ctl.json({"resolve", "--all", "--action", "match", "--yes", "--reason", "Same payment"}, 1);
        QCOMPARE(run["plan"]["blocked"].integer(), 1);
        QCOMPARE(run["outcome"]["succeeded"].integer(), 1);
        QCOMPARE(bench.engine.call("GET", named)["status"].text(), "COMPLETED");
        QVERIFY_CONTAINS(ctl.run({"journal", "--filter", "match"}).output, "Same payment");
        QVERIFY(ctl.json({"list", "rejections"}).children().empty());
        QCOMPARE(responder.count(), 2);
    }

    void aRequestGoesOnItsTopicAgainOnlyByADecision() {
        const TestKafka kafka;
        ReplyBench bench(kafka.configuration(), false);
        const Redrivectl ctl(bench.engine.baseUrl());
        bench.expire(bench.start(), "responder-down");
        QCOMPARE(ctl.json({"retry", "transactions", "--all", "--yes", "--reason", "a test"}, 1)["plan"]["needsDecision"]
                     .integer(),
                 1);
        QCOMPARE(kafka.length("requests"), 1);
        QCOMPARE(
            ctl.json({"retry", "transactions", "--all", "--even-if-unknown", "--dry-run"})["plan"]["ready"].integer(),
            1);
    }

    void theDoctorNamesWhatIsWrongAndFails() {
        const TestKafka kafka("errors");
        const ReplyBench bench(kafka.configuration(), false);
        const Redrivectl ctl(bench.engine.baseUrl(), "viewer");
        const Redrivectl::Ended ended = ctl.run({"doctor"});
        QCOMPARE(ended.status, 1);
        QVERIFY_CONTAINS(ended.output, "Topic " + kafka.name("errors") + ": Create the topic");

        const Responder responder;
        const ReplyBench healthy(responder.flow(), false);
        QCOMPARE(Redrivectl(healthy.engine.baseUrl()).json({"doctor"})["level"].text(), "ok");
    }
};

REDRIVE_SUITE(ReplyDeskTest)
#include "ReplyDeskTest.moc"
