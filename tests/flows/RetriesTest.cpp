#include "tests/flows/FlowRig.h"

namespace redrive::test {

class RetriesTest : public QObject {
    Q_OBJECT

    static QByteArray retry(int count, int interval, const QByteArray& more = "<retryFailureAction ref='human'/>") {
        return "<Action id='a'><retry><retryCount>" + QByteArray::number(count) + "</retryCount><retryInterval>" +
               QByteArray::number(interval) + "</retryInterval>" + more + "</retry></Action>";
    }
    static QByteArray program(const QByteArray& script) {
        return "\n[programs.'a.B']\ncommand = ['sh', '-c', '" + script + "']";
    }

private slots:
    void initTestCase_data() { onBothStores(); }

    void callTimes_data() {
        const QByteArray growing = "<exponentialBackoff/><retryFailureAction ref='human'/>";
        QTest::addColumn<QByteArray>("own");
        QTest::addColumn<QByteArray>("actions");
        QTest::addColumn<QString>("times");
        QTest::newRow("2/2/2 in 3 x 3 s")
            << QByteArray("count = 2, interval = 2, backoff = 2") << retry(3, 3) << "0 2 6 9 11 15 18 20 24 27 29 33";
        QTest::newRow("2/5/1 in 3 x 10 s")
            << QByteArray("count = 2, interval = 5") << retry(3, 10, growing) << "0 5 10 20 25 30 50 55 60 100 105 110";
        QTest::newRow("2/5/2 in 3 x 10 s") << QByteArray("count = 2, interval = 5, backoff = 2")
                                           << retry(3, 10, growing) << "0 5 15 25 30 40 60 65 75 115 120 130";
        QTest::newRow("the wait stops at its cap")
            << QByteArray("count = 4, interval = 1, backoff = 3, max_interval = 5") << retry(0, 1) << "0 1 4 9 14";
        QTest::newRow("no failure action: two rounds of recovery")
            << QByteArray() << retry(1, 2, {}) << "0 2 62 64 124 126";
        QTest::newRow("a replay is bounded")
            << QByteArray() << QByteArray("<Action id='a'><replayScope/></Action>") << "0 0 0 0";
    }
    void callTimes() {
        QFETCH(QByteArray, own);
        QFETCH(QByteArray, actions);
        QFETCH(QString, times);
        FlowRig rig(step("a", "retry = {" + own + '}'), policyOf(actions));
        rig.target.answer("/a", {{503}});
        QCOMPARE(rig.runUntil(rig.start(), "parked")["state"].text(), "open.faulted");
        QCOMPARE(rig.callTimes(), times);
        QCOMPARE(rig.target.keyPattern().remove('a'), "");

        // What the engine says it will do is what it did.
        const Json rule = rig.engine.call("GET", "/recovery/flows")
                              .children()
                              .at(0)["steps"]
                              .children()
                              .at(0)["rules"]
                              .children()
                              .at(0);
        QStringList foretold;
        for (const Json& call : rule["timeline"].children())
            foretold << call["at"].text();
        QCOMPARE(foretold.join(' '), times);
        QCOMPARE(rule["calls"].integer(), foretold.size());
        QCOMPARE(rule["seconds"].text(), foretold.last());
    }

    void aTimerSurvivesARestartAndHonoursRetryAfter() {
        FlowRig rig(
            "composite = 'c.xml'" + step("a"), {},
            {{"c.xml", "<composite><reference name='a'><property name='jca.retry.count'>2</property><binding.jca>"
                       "<property name='jca.retry.interval'>7</property></binding.jca></reference></composite>"}});
        rig.target.answer("/a", {{429, "", "Retry-After: 90"}, {503}, {200}});
        const qint64 id = rig.start();
        rig.await(id, "sleeping");
        rig.engine.stop();
        rig.engine.start();
        rig.runUntil(id, "completed");
        QCOMPARE(rig.callTimes(), "0 90 97");
    }

    void aRefusalSkipsTheStepsRetriesUnlessTheStepListsIt() {
        FlowRig rig(step("a", "retry = { count = 5 }\nretryable = [404]\nnot_retryable = ['5xx']"));
        rig.target.answer("/a", {{404}, {502}});
        const Json parked = rig.runUntil(rig.start(), "parked");
        QCOMPARE(rig.callTimes(), "0 1");
        QCOMPARE(parked["fault"]["name"].text(), "bindingFault");
        QCOMPARE(parked["retryKey"].text(), "same");
    }

    void aPolicysEnding_data() {
        const QByteArray java = "<Action id='a'><javaAction className='a.B' defaultAction='human'><returnValue "
                                "value='STOP' ref='end'/></javaAction></Action>";
        QTest::addColumn<QByteArray>("actions");
        QTest::addColumn<QByteArray>("programs");
        QTest::addColumn<QString>("phase");
        QTest::addColumn<QString>("why");
        QTest::newRow("abort") << retry(1, 1, "<retryFailureAction ref='end'/>") << QByteArray() << "faulted"
                               << "ended it";
        QTest::newRow("rethrow, uncaught")
            << QByteArray("<Action id='a'><rethrowFault/></Action>") << QByteArray() << "faulted" << "nothing catches";
        QTest::newRow("a dangling reference") << QByteArray() << QByteArray() << "parked" << "has no action";
        QTest::newRow("a circle") << retry(1, 1, "<retryFailureAction ref='a'/>") << QByteArray() << "parked"
                                  << "circle";
        QTest::newRow("a program picks") << java << program("grep -q http.503 && echo STOP") << "faulted" << "answered";
        QTest::newRow("another answer") << java << program("echo GO") << "parked" << "answered";
        QTest::newRow("a failing program") << java << program("echo STOP; exit 3") << "parked" << "status 3";
        QTest::newRow("a hanging program")
            << java << QByteArray(program("exec sleep 600") + "\ntimeout = 0.05") << "parked" << "did not end";
        QTest::newRow("no program") << java << QByteArray() << "parked" << "No program";
    }
    void aPolicysEnding() {
        QFETCH(QByteArray, actions);
        QFETCH(QByteArray, programs);
        QFETCH(QString, phase);
        QFETCH(QString, why);
        FlowRig rig(step("a") + programs, policyOf(actions));
        rig.target.answer("/a", {{503}});
        QVERIFY_CONTAINS(QString::fromUtf8(rig.runUntil(rig.start(), phase)["history"].raw()), why);
    }

    void aSuccessfulRetryRunsItsSuccessAction() {
        FlowRig rig(step("a") + program("touch told"),
                    policyOf(retry(2, 1, "<retrySuccessAction ref='j'/>") +
                             "<Action id='j'><javaAction className='a.B'/></Action>"));
        rig.target.answer("/a", {{503}, {200}});
        rig.runUntil(rig.start(), "completed");
        QTRY_VERIFY_WITH_TIMEOUT(QFile::exists(rig.engine.dataFolder() + "/told"), 60'000);
    }
};

REDRIVE_SUITE(RetriesTest)

} // namespace redrive::test

#include "RetriesTest.moc"
