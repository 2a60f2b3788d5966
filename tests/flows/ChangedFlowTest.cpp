#include "core/engine/Engine.h"
#include "tests/flows/FlowRig.h"

namespace redrive::test {

/// What a new configuration does to the transactions that are under way.
class ChangedFlowTest : public QObject {
    Q_OBJECT

    /// A step for each letter. "b" retries once, after a long wait.
    static QByteArray steps(QByteArrayView letters) {
        QByteArray all;
        for (const char letter : letters)
            all += step(QByteArray(1, letter), letter == 'b' ? "retry = { count = 1, interval = 100 }" : "");
        return all;
    }
    static QByteArray splitAs(const QByteArray& split, const QByteArray& join) {
        return "[[flow.step]]\nname = '" + split + "'\nsplit = 'parts'\n" + steps("b") + "[[flow.step]]\nname = '" +
               join + "'\njoin = true\n" + steps("c");
    }

private slots:
    void initTestCase_data() { onBothStores(); }

    void oneThatSleepsAtB_data() {
        QTest::addColumn<QByteArray>("after");
        QTest::addColumn<QString>("phase");
        QTest::addColumn<QString>("calls");
        QTest::newRow("steps added") << steps("xabyc") << "completed" << "abbyc";
        QTest::newRow("steps removed") << steps("b") << "completed" << "abb";
        QTest::newRow("a later step renamed") << steps("abx") << "completed" << "abbx";
        QTest::newRow("a later step moved before it") << steps("acb") << "parked" << "ab";
        QTest::newRow("a finished step renamed and moved") << steps("bxc") << "parked" << "ab";
        QTest::newRow("a status changed") << step("a", "set_status = 'OK'") + steps("bc") << "parked" << "ab";
    }
    void oneThatSleepsAtB() {
        QFETCH(QByteArray, after);
        QFETCH(QString, phase);
        FlowRig rig(steps("abc"));
        rig.target.answer("/b", {{503}, {200}});
        rig.await(rig.start(), "sleeping");
        rig.reconfigure(after);
        QCOMPARE(rig.runUntil(1, phase)["fault"]["code"].text(), phase == "parked" ? "flow.changed" : "http.503");
        QTEST(rig.target.paths().join("").remove('/'), "calls");
    }

    void aRenamedSplitDoesNotHideAbortedParts() {
        FlowRig rig(splitAs("each", "all"));
        rig.target.answer("/b", {{400}});
        rig.start(R"({"parts":[{}]})");
        rig.await(2, "parked");
        rig.reconfigure(splitAs("every", "all"));
        rig.await(1, "parked");
        for (const char* deed : {"abort", "continue", "rethrow", "replay"})
            QCOMPARE(rig.act(1, deed, R"("evenIfUnknown":true)").code(), "error.msg.transaction.parts.open");
        rig.act(2, "abort");
        rig.act(1, "retry", R"("evenIfUnknown":true)");
        QCOMPARE(rig.await(1, "parked")["fault"]["code"].text(), "flow.child.aborted");
        QCOMPARE(rig.target.paths(), QStringList{"/b"});
    }

    void anEngineThatCannotCheckItsFlowsDoesNotStart() {
        FlowRig rig(steps("ab"));
        rig.target.answer("/b", {{503}, {200}});
        rig.await(rig.start(), "sleeping");
        const auto database = rig.engine.database();
        rig.engine.stop();
        database->execute("DROP TABLE flow_layouts");
        rig.clock.advance(std::chrono::hours(1));
        const QString folder = rig.engine.dataFolder();
        QVERIFY_CONTAINS(
            errorOf(engine::Engine::open({folder, rig.engine.databaseUrl()}, rig.clock.clock(),
                                         must(engine::readConfiguration(engine::usualConfigurationFile(folder))))),
            "flow_layouts");
        QCOMPARE(rig.target.paths(), (QStringList{"/a", "/b"}));
    }

    void reorderedStatusesAreNoChangeAndARenamedStepIsNotShownAsSkipped() {
        FlowRig rig(step("a", "when_status = ['', 'OK']") + steps("b"));
        rig.target.answer("/b", {{503}});
        rig.await(rig.start(), "sleeping");
        rig.reconfigure(step("a", "when_status = ['OK', '']") + steps("b"));
        QCOMPARE(rig.read(1)["phase"].text(), "sleeping");
        rig.reconfigure(steps("xb"));
        QCOMPARE(rig.read(1)["steps"].children().at(0)["state"].text(), "unknown");
    }

    void aRenameInTwoStartsIsHeldToo() {
        FlowRig rig(steps("ab"));
        rig.target.answer("/b", {{503}});
        rig.await(rig.start(), "sleeping");
        rig.reconfigure(steps("b"));
        QCOMPARE(rig.read(1)["phase"].text(), "sleeping");
        rig.reconfigure(steps("bx"));
        QCOMPARE(rig.read(1)["fault"]["code"].text(), "flow.changed");
    }

    void oneThatItsHandlerWasToEndIsNotOfferedARetry() {
        const QByteArray handler = step("refund", "on_error = true\nretry = { count = 1, interval = 100 }");
        FlowRig rig("on_error = { then = 'abort' }" + steps("ac") + handler);
        rig.target.answer("/c", {{400}});
        rig.target.answer("/refund", {{503}});
        rig.await(rig.start(), "handling");
        rig.reconfigure("on_error = { then = 'abort' }" + steps("xc") + handler);
        QCOMPARE(rig.read(1)["phase"].text(), "faulted");
        QCOMPARE(rig.read(2)["phase"].text(), "parked");
    }

    void aReplyToARenamedStepLeavesItParked() {
        FlowRig rig(step("pay", "reply = { timeout = 60 }"));
        rig.await(rig.start(), "waiting");
        rig.reconfigure(step("post", "reply = { timeout = 60 }"));
        rig.await(1, "parked");
        QCOMPARE(rig.reply("COMPLETED"), "matched");
        QCOMPARE(rig.read(1)["phase"].text(), "parked");
        rig.reconfigure(step("pay", "reply = { timeout = 60 }"));
        rig.act(1, "retry");
        rig.await(1, "completed");
        QCOMPARE(rig.target.received().size(), 1);
    }

    void aPolicyDoesNotReplayAStepThatMayHaveBeenRenamed() {
        const QByteArray last = step("b", "retry = { count = 1, interval = 100 }");
        FlowRig rig(step("a") + last, policyOf("<Action id='a'><replayScope/></Action>"));
        rig.target.answer("/b", {{503}});
        rig.await(rig.start(), "sleeping");
        rig.reconfigure("policies = 'policies.xml'\n" + last);
        QVERIFY_CONTAINS(rig.runUntil(1, "parked")["history"].raw().toByteArray(), "It is not replayed");
        QCOMPARE(rig.target.paths(), (QStringList{"/a", "/b", "/b"}));
    }

    void aRemovedStepParksItsTransactionsByName() {
        FlowRig rig(step("a") + step("b", "retry = { count = 1, interval = 100 }"));
        rig.target.answer("/b", {{503}});
        const qint64 id = rig.start();
        rig.await(id, "sleeping");
        rig.reconfigure(step("a") + step("c"));
        QCOMPARE(rig.await(id, "parked")["fault"]["code"].text(), "flow.step.missing");
        QVERIFY_CONTAINS(rig.act(id, "retry", R"("evenIfUnknown":true)").body, "it has: a, c");
        QCOMPARE(rig.act(id, "retry", R"("from":"c")").code(), "error.msg.transaction.flow.changed");
        rig.act(id, "retry", R"("from":"c","evenIfUnknown":true)");
        rig.await(id, "completed");
        QCOMPARE(rig.target.paths(), (QStringList{"/a", "/b", "/c"}));
    }
};

REDRIVE_SUITE(ChangedFlowTest)

} // namespace redrive::test

#include "ChangedFlowTest.moc"
