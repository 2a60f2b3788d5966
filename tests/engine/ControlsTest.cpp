#include "core/engine/controls/BusinessDates.h"
#include "tests/engine/Log.h"

namespace redrive::test {

using namespace std::chrono_literals;

class ControlsTest : public QObject {
    Q_OBJECT

    static QDate cobDate(const TestEngine& engine) {
        return dateFromAnswer(engine.call("GET", "/businessdate/COB_DATE")["date"]);
    }
    static void restart(TestEngine& engine) {
        engine.stop();
        engine.start();
    }

private slots:
    void initTestCase_data() { onBothStores(); }

    void theCobDateFollowsUnlessToldNotTo() {
        const TestEngine engine = engineOnThisStore();
        QCOMPARE(engine.send("POST", "/businessdate", engine::businessDateRequest("BUSINESS_DATE", Tomorrow)).body,
                 R"({"changes":{"BUSINESS_DATE":[2027,3,3],"COB_DATE":[2027,3,2]}})");
        engine.call("PUT", "/configurations/name/enable-automatic-cob-date-adjustment", R"({"enabled":false})");
        engine.setBusinessDate(Today.addDays(9));
        QCOMPARE(cobDate(engine), Today);
        QCOMPARE(engine.send("POST", "/businessdate", engine::businessDateRequest("OTHER", Today)).status, 400);
    }

    void withTheSwitchOffTheCalendarCounts() {
        TestClock clock;
        const TestEngine engine = engineOnThisStore(clock);
        clock.advance(24h);
        QCOMPARE(engine.send("POST", "/clients", clientBody(Tomorrow)).status, 400);
        engine.call("PUT", "/configurations/name/enable-business-date", R"({"enabled":false})");
        QCOMPARE(engine.send("POST", "/clients", clientBody(Tomorrow)).status, 200);
        QCOMPARE(engine.send("POST", "/businessdate", engine::businessDateRequest("BUSINESS_DATE", Today)).code(),
                 "business.date.is.not.enabled");
    }

    void aSettingReportsWhatChangedAndRefusesTheRest() {
        const TestEngine engine = engineOnThisStore();
        const QString path = "/configurations/name/idempotency-recoverable-error-codes";
        QCOMPARE(engine.call("GET", path)["stringValue"].text(),
                 "error.msg.clients.activationDate.in.the.future,error.msg.group.activationDate.in.the.future");
        QCOMPARE(engine.send("PUT", path, R"({"enabled":true,"stringValue":"a,b"})").body,
                 R"({"resourceId":5,"changes":{"stringValue":"a,b"}})");
        QCOMPARE(lastChange(engine)["path"].text(), "/configurations/5");
        QVERIFY_CONTAINS(engine.send("PUT", path, JsonObject().add("stringValue", QString(501, 'x')).text()).body,
                         "more than 500 characters");
        QCOMPARE(engine.send("PUT", path, R"({"name":"x"})").code(), "error.msg.parameter.unsupported");
        QCOMPARE(engine.call("GET", "/configurations")["globalConfiguration"].children().at(4)["stringValue"].text(),
                 "a,b");
        QCOMPARE(engine.send("GET", "/configurations/name/nope").code(), "error.msg.configuration.property.invalid");
    }

    void aJobRunsOnDemandAndOnceForItsKey() {
        const TestEngine engine = engineOnThisStore();
        for (int sent = 0; sent < 2; ++sent)
            QCOMPARE(engine.send("POST", "/jobs/short-name/BDT_INC1?command=executeJob", {}, "k", "operator").status,
                     202);
        QCOMPARE(engine.businessDate(), Tomorrow);
        QCOMPARE(lastChange(engine)["entityName"].text(), "BUSINESS_DATE");
        QCOMPARE(engine.call("GET", "/jobs/1")["lastRunHistory"]["status"].text(), "success");
        QCOMPARE(engine.call("GET", "/jobs/1/runhistory")["totalFilteredRecords"].integer(), 1);
    }

    void aJobIsNoWayRoundAChecker() {
        const TestEngine engine = engineOnThisStore();
        engine.requireChecker("UPDATE_BUSINESS_DATE");
        engine.send("POST", "/jobs/1?command=executeJob", {}, {}, "operator");
        QCOMPARE(engine.businessDate(), Today);
        QVERIFY_CONTAINS(engine.call("GET", "/jobs/1")["lastRunHistory"]["jobRunErrorMessage"].text(),
                         "awaits approval");
    }

    void activeJobsFireAtTheTenantsMidnight() {
        TestClock clock;
        TestEngine engine = engineOnThisStore(clock);
        engine.database()->run("UPDATE store SET time_zone = 'Africa/Lagos'");
        restart(engine);
        engine.call("PUT", "/jobs/1", R"({"active":true,"cronExpression":"0 0 0 * * ?"})");
        engine.call("PUT", "/jobs/2", R"({"active":true})");
        QCOMPARE(engine.call("GET", "/jobs/1")["nextRunTime"].text(), "2027-03-02T23:00:00.000Z");
        clock.advance(11h - 1ms);
        restart(engine);
        QCOMPARE(engine.businessDate(), Today);
        clock.advance(1ms);
        QTRY_COMPARE_WITH_TIMEOUT(engine.businessDate(), Tomorrow, 60'000);
        QCOMPARE(cobDate(engine), Today);
        QCOMPARE(lastChange(engine)["maker"].text(), "system");
        restart(engine);
        QCOMPARE(engine.businessDate(), Tomorrow);
    }

    void aStoppedSchedulerSkipsItsMidnights() {
        TestClock clock;
        TestEngine engine = engineOnThisStore(clock);
        engine.call("PUT", "/jobs/1", R"({"active":true})");
        engine.call("POST", "/scheduler?command=stop");
        clock.advance(24h);
        restart(engine);
        QCOMPARE(engine.send("GET", "/scheduler").body, R"({"active":false})");
        engine.call("POST", "/scheduler?command=start");
        restart(engine);
        QCOMPARE(engine.businessDate(), Today);
    }

    void otherSchedulesAreRefusedByName() {
        const TestEngine engine = engineOnThisStore();
        const Reply refused = engine.send("PUT", "/jobs/1", R"({"active":true,"cronExpression":"0 5 * * * ?"})");
        QVERIFY_CONTAINS(refused.body, "0 5 * * * ?");
        QCOMPARE(engine.call("GET", "/jobs").children().at(0)["active"].boolean(), false);
    }
};

REDRIVE_SUITE(ControlsTest)

} // namespace redrive::test

#include "ControlsTest.moc"
