#include "core/domain/JsonWriter.h"
#include "core/engine/Engine.h"
#include "core/sql/Database.h"
#include "tests/flows/FlowRig.h"

namespace redrive::test {

/// What becomes of transactions when their step's connections are kept, and their calls wait in line.
class LinesTest : public QObject {
    Q_OBJECT

    using Phase = engine::flows::Phase;
    static constexpr int PatienceMs = 60'000;

    static QByteArray splitOver(const QByteArray& settings) {
        return "[[flow.step]]\nname = 's'\nsplit = 'parts'\nfail_siblings = false\n" +
               step("a", "timeout = 600\n" + settings) + "[[flow.step]]\nname = 'j'\njoin = true\n";
    }
    static QByteArray parts(int count) { return "{\"parts\":[" + QByteArrayList(count, "{}").join(',') + "]}"; }

    static int countIn(sql::Database& database, Phase phase) {
        return int(database.integer("SELECT count(*) FROM flow_transactions WHERE phase = ?", phase).value());
    }

    /// The transactions as a desk knows them, which is from the change feed alone.
    struct Follower {
        std::vector<Json> in(const QString& phase) {
            const Json page = engine.call("GET", "/recovery/transactions/changes" + after);
            after = "?after=" + page["cursor"].text();
            for (const Json& item : page["items"].children())
                known[item["id"].text()] = item;
            std::vector<Json> found;
            std::ranges::copy_if(known, std::back_inserter(found),
                                 [&](const Json& item) { return item["phase"].text() == phase; });
            return found;
        }

        const TestEngine& engine;
        QString after;
        QMap<QString, Json> known;
    };

    static Json actOn(const FlowRig& rig, const QString& action, const std::vector<Json>& transactions) {
        JsonArray items;
        for (const Json& each : transactions)
            items.add(JsonObject().add("id", each["id"].integer()).add("version", each["version"].integer()));
        return rig.engine.call("POST", "/recovery/transactions/actions",
                               JsonObject().add("action", action).add("reason", "a test").add("items", items).text());
    }

private slots:
    void initTestCase_data() { onBothStores(); }

    void aRefusalAtTheDoorProvesNothingOfACallThatWentTwice() {
        FlowRig rig(step("a", "concurrency = 1"));
        rig.target.answer("/a", {{.keepAlive = true}, {Target::Response::HangUp}, {401}, {200}});
        rig.await(rig.start(), "completed");
        const qint64 id = rig.start();
        QCOMPARE(rig.await(id, "parked")["retryKey"].text(), "same");
        QCOMPARE(rig.act(id, "retry").status, 202);
        rig.await(id, "completed");
        QCOMPARE(rig.target.keyPattern(), "abbb");
    }

    void callsInLineComeBackWhenAQuickTargetTurnsSlow() {
        constexpr int Parts = 150;
        FlowRig rig(splitOver("concurrency = 2"));
        const auto database = rig.engine.database();
        rig.target.answer("/a", {{.status = 503, .keepAlive = true}});
        const qint64 whole = rig.start(parts(Parts));
        Follower desk{rig.engine};
        QTRY_COMPARE_WITH_TIMEOUT(desk.in("parked").size(), Parts, PatienceMs);

        rig.target.answer("/a", QList<Target::Response>(Parts / 2, {.keepAlive = true})
                                    << Target::Response{Target::Response::Never});
        actOn(rig, "retry", desk.in("parked"));
        QTRY_COMPARE_WITH_TIMEOUT(desk.in("completed").size(), Parts / 2, PatienceMs);
        QTRY_VERIFY_WITH_TIMEOUT(!desk.in("ready").empty(), PatienceMs);
        QTRY_COMPARE_WITH_TIMEOUT(countIn(*database, Phase::Calling), 2, PatienceMs);
        const std::vector<Json> withdrawn = desk.in("ready");
        QVERIFY(!withdrawn.empty());
        QCOMPARE(actOn(rig, "abort", {withdrawn.back()})["items"].children().at(0)["statusCode"].integer(), 202);

        rig.target.answer("/a", {{.keepAlive = true}});
        rig.target.hangUp();
        rig.await(whole, "parked");
        QCOMPARE(countIn(*database, Phase::Completed), Parts - 1);
        // Each was refused once and sent again, but the two that hung went a third time, and the aborted one no second.
        QCOMPARE(rig.target.received().size(), 2 * Parts + 2 - 1);
        const QString keys = rig.target.keyPattern();
        QCOMPARE(QSet<QChar>(keys.begin(), keys.end()).size(), Parts);
    }

    void aBulkActionSeesItsOwnChangesAndLargePayloads() {
        FlowRig rig(step("a"));
        rig.target.answer("/a", {{503}, {503}, {200}});
        const QByteArray large = JsonObject().add("memo", QByteArray(100'000, 'x')).text();
        const Json first = rig.await(rig.start(), "parked");
        const Json second = rig.await(rig.start(large), "parked");
        QStringList statuses;
        for (const Json& result : actOn(rig, "retry", {first, second, first})["items"].children())
            statuses << result["statusCode"].text();
        QCOMPARE(statuses.join(' '), "202 202 409");
        rig.await(1, "completed");
        rig.await(2, "completed");
        QCOMPARE(rig.target.received().size(), 4);
        QCOMPARE(std::ranges::count(rig.target.received(), large, &Target::Received::body), 2);
    }

    void anAnswerDoesNotUndoWhatHappenedDuringItsCall() {
        FlowRig rig(step("a", "timeout = 600"));
        rig.target.answer("/a", {{200, R"({"rollbackTransaction":true})"}, {Target::Response::Never}});
        const qint64 id = rig.start();
        rig.await(id, "held");
        rig.clock.advance(std::chrono::seconds(5));
        QTRY_COMPARE_WITH_TIMEOUT(rig.target.received().size(), 2, PatienceMs);
        QCOMPARE(rig.act(id, "abort").status, 202);
        rig.target.hangUp();
        QTRY_VERIFY_WITH_TIMEOUT(rig.read(id)["history"].children().back()["note"].text().contains("moved on"),
                                 PatienceMs);
        QCOMPARE(rig.read(id)["phase"].text(), "aborted");
    }

    void afterAFailedWriteOnlyACallWithNoCallerIsRepeated() {
        FlowRig rig(step("a", "timeout = 600"));
        const auto database = rig.engine.database();
        rig.target.answer("/a", {{Target::Response::Never}, {503}, {200}});
        const qint64 underWay = rig.start();
        QTRY_COMPARE_WITH_TIMEOUT(rig.target.received().size(), 1, PatienceMs);
        const qint64 lost = rig.start();
        rig.await(lost, "parked");
        // As a commit leaves it that landed, though it seemed to fail.
        database->run("UPDATE flow_transactions SET phase = ?, due_at = (SELECT due_at FROM flow_transactions WHERE id "
                      "= ?) WHERE id = ?",
                      Phase::Calling, underWay, lost);
        QVERIFY(!rig.engine.engine().writer().writeAndWait(
            [](engine::WriteScope& scope) { scope.database().execute("SELECT nothing"); }));

        rig.clock.advance(std::chrono::hours(1));
        rig.await(lost, "completed");
        QCOMPARE(rig.read(underWay)["phase"].text(), "calling");
        QCOMPARE(rig.target.keyPattern(), "abb");
        rig.target.hangUp();
    }

    void aSlowRetryShowsAsUnderWayAfterABriskSpell() {
        constexpr int Parts = 2000;
        // Its step has room, so the retry leaves with the operator's commit.
        FlowRig rig(step("first", "timeout = 600") + splitOver("concurrency = 64"));
        const auto calls = std::make_shared<std::atomic<int>>(0);
        rig.target.answerBy([calls](const Target::Received& request) -> Target::Response {
            const bool first = ++*calls == 1;
            return {.status = first                           ? 503
                              : request.body.contains("slow") ? Target::Response::Never
                                                              : 200,
                    .keepAlive = true};
        });
        rig.await(rig.start(R"({"slow":true})"), "parked");
        Follower desk{rig.engine};
        const std::vector<Json> parked = desk.in("parked");
        QCOMPARE(parked.size(), 1);

        rig.start(parts(Parts));
        QVERIFY(QTest::qWaitFor([&] { return *calls > Parts * 3 / 4; }, PatienceMs));
        actOn(rig, "retry", parked);
        QTRY_COMPARE_WITH_TIMEOUT(desk.in("calling").size(), 1, PatienceMs);
        rig.target.answerBy({});
        rig.target.hangUp();
    }
};

REDRIVE_SUITE(LinesTest)

} // namespace redrive::test

#include "LinesTest.moc"
