#include "core/desk/Detail.h"
#include "tests/flows/FlowRig.h"
#include "tests/support/desk/FaultyProxy.h"
#include "tests/support/desk/Redrivectl.h"
#include "tests/support/desk/TestDesk.h"

namespace redrive::test {

using namespace desk;
using namespace std::chrono_literals;

/// The Transactions queue, from the desk and the command line.
class QueueTest : public QObject {
    Q_OBJECT

    static void park(FlowRig& rig, int count, const Target::Response& failure = {503}) {
        rig.target.answer("/b", {failure});
        QList<qint64> ids;
        for (int number = 0; number < count; ++number)
            ids << rig.start(R"({"account":7,"amount":10.10,"currency":"USD"})");
        for (const qint64 id : ids)
            rig.await(id, "parked");
        rig.target.answer("/b", {{200}});
    }
    static Plan planAll(const TestDesk& desk, Decisions decisions = {}) {
        return desk.plan(desk.find({}, Queue::Transactions), Action::Retry, decisions);
    }

private slots:
    void initTestCase_data() { onBothStores(); }

    void aBulkRetryTakesFewRequestsAndWaitsForOutcomes() {
        FlowRig rig(step("a") + step("b"));
        park(rig, 60);
        FaultyProxy proxy(rig.engine.baseUrl());
        const TestDesk desk(proxy.baseUrl());
        const Plan plan = planAll(desk);
        QCOMPARE(moneyText(plan.readyAmounts), "USD 606.00");
        rig.target.answer("/b", {{400}, {200}});
        QCOMPARE(summaryOf(desk.run(plan)), "finished: 59 succeeded, 1 failed");
        QVERIFY(proxy.commands().size() < 30);
        QCOMPARE(rig.target.received("/a").size(), 60);
        QCOMPARE(rig.target.received("/b").size(), 120);
        QCOMPARE(desk.find({}, Queue::Transactions).size(), 1);
        QCOMPARE(desk.journal("outcome:succeeded").size(), 59);
    }

    void theTrialStopsARunWhoseTargetIsStillDown() {
        FlowRig rig(step("b"));
        park(rig, 30);
        rig.target.answer("/b", {{503}});
        const TestDesk desk(rig.engine.baseUrl());
        const Run run = desk.run(planAll(desk));
        QCOMPARE(run.state, RunState::Paused);
        QCOMPARE(run.count(Outcome::Failed), rig.target.received().size() - 30);
        rig.target.answer("/b", {{200}});
        QCOMPARE(must(carryOut(*desk, run.id)).count(Outcome::Succeeded), 30 - run.count(Outcome::Failed));
    }

    void aPlanBlocksCasesWhoseStepIsGone() {
        FlowRig rig(step("b"));
        park(rig, 2);
        rig.reconfigure(step("c"));
        const TestDesk desk(rig.engine.baseUrl());
        const Plan plan = planAll(desk);
        QCOMPARE(plan.lines.size(), 1);
        QCOMPARE(plan.lines.front().reason, Reason::NoSuchStep);
    }

    void aRenamedStepRunsAgainOnlyByADecision() {
        FlowRig rig(step("a") + step("b"));
        park(rig, 1);
        rig.reconfigure(step("renamed") + step("b"));
        rig.target.answer("/b", {{503}, {200}});
        rig.act(1, "retry", R"("evenIfUnknown":true)");
        rig.await(1, "parked");
        const TestDesk desk(rig.engine.baseUrl());
        const CaseRefs all = desk.find({}, Queue::Transactions);
        QCOMPARE(desk.plan(all).lines.at(0).reason, Reason::StepUnderSameKey);
        QCOMPARE(desk.plan(all, Action::Replay).lines.at(0).reason, Reason::StepMayBeRenamed);
        QCOMPARE(rig.act(1, "replay").code(), "error.msg.transaction.step.lost");
        QCOMPARE(rig.target.received("/renamed").size(), 0);
        const Plan decided = desk.plan(all, Action::Replay, {.evenIfUnknown = true});
        QVERIFY_CONTAINS(decided.remarks.join(' '), "if they were renamed: a (1)");
        QCOMPARE(summaryOf(desk.run(decided)), "finished: 1 succeeded");
    }

    void aChangedFlowNeedsADecisionUntilItIsRestored() {
        FlowRig rig(step("a") + step("b"));
        park(rig, 1);
        const TestDesk desk(rig.engine.baseUrl());
        rig.reconfigure(step("b") + step("a"));
        QCOMPARE(desk.outlooks("cause:http.503", Queue::Transactions), QStringList{"Flow changed"});
        rig.reconfigure(step("a") + step("b"));
        QCOMPARE(desk.outlooks({}, Queue::Transactions), QStringList{"Ready"});
        rig.reconfigure(step("b") + step("a"));
        QCOMPARE(summaryOf(desk.run(planAll(desk))), "finished: 1 not-sent");
        QCOMPARE(summaryOf(desk.run(planAll(desk, {.evenIfUnknown = true}))), "finished: 1 succeeded");
    }

    void aPlanBlocksCasesWhoseStepMovedIntoASplit() {
        FlowRig rig(step("b"));
        park(rig, 1);
        rig.reconfigure("[[flow.step]]\nname = 's'\nsplit = 'parts'\n" + step("b") +
                        "[[flow.step]]\nname = 'j'\njoin = true");
        QCOMPARE(planAll(TestDesk(rig.engine.baseUrl()), {.evenIfUnknown = true}).lines.at(0).reason,
                 Reason::NoSuchStep);
    }

    void aPlanSaysThatAContinuedStepWillRun() {
        FlowRig rig(step("b") + step("c"));
        rig.target.answer("/c", {{503}});
        park(rig, 1, {400});
        rig.act(1, "continue");
        rig.await(1, "parked");
        const TestDesk desk(rig.engine.baseUrl());
        const Plan plan =
            must(makePlan(*desk, {.choices = choose(desk.find({}, Queue::Transactions), Action::Retry), .from = "b"}));
        QCOMPARE(plan.remarks,
                 QStringList{"Steps that were continued or skipped are run after all, and have their effects: b (1)."});
    }

    void anEditThatAFinishedStepCannotTakeStopsUntilItIsUndone() {
        FlowRig rig("[[flow.step]]\nname = 'pay'\nledger = 'DEPOSIT_SAVINGSACCOUNT'\ntarget = '1'\n" + step("b"));
        rig.engine.openAccount();
        rig.target.answer("/b", {{503}, {200}});
        rig.await(rig.start(transactionBody(TestClock::firstDay(), "1")), "parked");
        const TestDesk desk(rig.engine.baseUrl());
        const CaseRefs all = desk.find({}, Queue::Transactions);
        const Plan edit = must(makePlan(*desk, {choose(all, Action::Retry), {}, {{"transactionAmount", "20"}}, "pay"}));
        QVERIFY_CONTAINS(edit.remarks.join(' '), "cannot change what they did");
        QCOMPARE(summaryOf(desk.run(edit)), "finished: 1 failed");
        QCOMPARE(desk.outlooks({}, Queue::Transactions), QStringList{"Edit not applied"});
        QCOMPARE(rig.target.received().size(), 1);

        QCOMPARE(summaryOf(desk.run(desk.plan(all, Action::Retry, {}, {{"transactionAmount", "1"}}))),
                 "finished: 1 succeeded");
        QCOMPARE(rig.target.received().last().body, rig.target.received().first().body);
        QCOMPARE(rig.engine.balance(1).text(), "1.00");
    }

    void oneThatOthersWaitForCannotBeDismissed() {
        FlowRig rig("order_key = '{account}'\n" + step("b"));
        park(rig, 1);
        rig.target.answer("/b", {{503}});
        rig.await(rig.start(), "parked");
        const TestDesk desk(rig.engine.baseUrl());
        const Plan plan = desk.plan(desk.find({}, Queue::Transactions), Action::Dismiss);
        QCOMPARE(plan.items.at(0).reason, Reason::OthersWait);
        QCOMPARE(summaryOf(desk.run(plan)), "finished: 1 succeeded, 1 not-sent");
    }

    void aLostAnswerRetriesNothingTwice() {
        FlowRig rig(step("b"));
        park(rig, 3, {400});
        FaultyProxy proxy(rig.engine.baseUrl());
        proxy.setHandler(
            [first = std::make_shared<bool>(true)](const auto&, const auto& forward) -> std::optional<test::Reply> {
                return std::exchange(*first, false) ? test::Reply{} : (forward(), test::Reply{});
            });
        const TestDesk desk(proxy.baseUrl());
        QCOMPARE(summaryOf(desk.run(planAll(desk))), "finished: 3 succeeded");
        QCOMPARE(rig.target.received().size(), 6);
    }

    void aSecondDeskActsOnlyOnWhatItSaw() {
        FlowRig rig(step("b"));
        park(rig, 1);
        const TestDesk first(rig.engine.baseUrl());
        const TestDesk second(rig.engine.baseUrl(), {.user = "operator2"});
        const Plan stale = planAll(second);
        rig.target.answer("/b", {{503}});
        QCOMPARE(summaryOf(first.run(planAll(first))), "finished: 1 failed");
        QCOMPARE(second.items(second.run(stale)).at(0).reason, Reason::Changed);
        QCOMPARE(rig.target.received().size(), 2);
        QCOMPARE(TestDesk(rig.engine.baseUrl(), {.user = "maker"}).outlooks({}, Queue::Transactions),
                 QStringList{"No permission"});
    }

    void everyDeskEndsWithTheSameCasesHoweverLittleItSaw() {
        FlowRig rig(step("b"));
        park(rig, 3);
        const TestDesk missesACause(rig.engine.baseUrl());
        must(missesACause->sync());
        rig.target.answer("/b", {{400}, {200}});
        rig.act(1, "retry");
        rig.await(1, "parked");
        const TestDesk missesACase(rig.engine.baseUrl());
        must(missesACase->sync());
        park(rig, 1);
        const TestDesk watching(rig.engine.baseUrl());
        must(watching->sync());

        const auto shownBy = [](const TestDesk& desk) {
            QStringList lines;
            for (const CaseRow& row : desk.rows("state:any", Queue::Transactions)) {
                const Case& c = row.item;
                lines << QStringList{c.id,    nameOf(c.state(systemNow())),       c.cause,
                                     c.maker, c.amount.value_or(Amount{}).text(), QString::number(c.attempts)}
                             .join(' ');
            }
            lines.sort();
            return lines;
        };
        for (const qint64 id : {1, 2, 3, 4}) {
            rig.act(id, "retry", id == 3 ? R"("payload":{"amount":5})" : "");
            rig.await(id, "completed");
            const QStringList whole = shownBy(TestDesk(rig.engine.baseUrl()));
            QCOMPARE(shownBy(watching), whole);
            QCOMPARE(shownBy(missesACause), whole);
        }
        QCOMPARE(shownBy(missesACase), shownBy(watching));
        QCOMPARE(shownBy(watching).at(0), "1 resolved http.400 maker 10.10 3");

        QStringList withPayloads;
        for (const Json& item : rig.engine.call("GET", "/recovery/transactions/changes?brief=true")["items"].children())
            withPayloads << (item["payload"].hasValue() ? item["id"].text() : "-");
        QCOMPARE(withPayloads.join(""), "--3-");
    }

    void anOutcomeThatTakesTooLongIsSettledLater() {
        FlowRig rig(step("b", "retry = { count = 1, interval = 5 }"));
        rig.target.answer("/b", {{400}, {503}, {200}});
        rig.await(rig.start(), "parked");
        const TestDesk desk(rig.engine.baseUrl(), {.patience = 200ms, .clock = rig.clock.clock()});
        const Run run = desk.run(planAll(desk));
        QCOMPARE(summaryOf(run), "finished: 1 unknown");
        rig.await(1, "sleeping");
        QCOMPARE(desk.outlooks("state:retrying", Queue::Transactions), QStringList{"Retry due"});
        rig.runUntil(1, "completed");
        must(desk->sync());
        QCOMPARE(summaryOf(must(findRun(*desk, run.id))), "finished: 1 succeeded");
    }

    void aHeldOneCanBeAbortedWhileTheEngineAsksAfterIt() {
        FlowRig rig(step("b"));
        rig.target.answer("/b", {{200, R"({"rollbackTransaction":true})"}, replayed(425)});
        rig.await(rig.start(), "held");
        const TestDesk desk(rig.engine.baseUrl());
        QCOMPARE(desk.outlooks({}, Queue::Transactions), QStringList{"Awaiting approval"});
        const Plan plan = desk.plan(desk.find({}, Queue::Transactions), Action::Abort);
        QCOMPARE(plan.lines.at(0).reason, Reason::CanAbortHeld);
        rig.clock.advance(5s);
        QTRY_COMPARE_WITH_TIMEOUT(rig.target.received().size(), 2, 60'000);
        QCOMPARE(summaryOf(desk.run(plan)), "finished: 1 succeeded");
        QCOMPARE(rig.read(1)["state"].text(), "closed.aborted");
    }

    void aFlowsFailedCommandHasOneOwner() {
        const FlowRig rig("[[flow.step]]\nname = 'take'\nledger = 'WITHDRAWAL_SAVINGSACCOUNT'\ntarget = '1'");
        const qint64 account = rig.engine.openAccount(5);
        rig.await(rig.start(transactionBody(TestClock::firstDay(), "8")), "parked");
        const TestDesk desk(rig.engine.baseUrl());
        QCOMPARE(desk.outlooks(), QStringList{"Sent by a flow"});
        const Plan plan =
            desk.plan(desk.find({}, Queue::Transactions), Action::Retry, {}, {{"transactionAmount", "3"}});
        QCOMPARE(summaryOf(desk.run(plan)), "finished: 1 succeeded");
        QCOMPARE(rig.engine.balance(account).text(), "2.00");
        QCOMPARE(desk.outlooks(), QStringList{});
        QCOMPARE(desk.rows("state:resolved").at(0).item.attempts, 2);
        const JournalEntry entry = desk.journal("outcome:succeeded").at(0);
        QCOMPARE(entry.before + " / " + entry.after, "transactionAmount: 8 / transactionAmount: 3");
    }

    void aFlowsCommandIsResolvedByARetryOnAnotherAccount() {
        const FlowRig rig(
            "[[flow.step]]\nname = 'take'\nledger = 'WITHDRAWAL_SAVINGSACCOUNT'\ntarget = '{account}'\nbody = '''" +
            transactionBody(TestClock::firstDay(), "8") + "'''");
        rig.engine.openAccount();
        rig.engine.openAccount(10);
        rig.await(rig.start(R"({"account":1})"), "parked");
        const TestDesk desk(rig.engine.baseUrl());
        desk.run(desk.plan(desk.find({}, Queue::Transactions), Action::Retry, {}, {{"account", "2"}}));
        QCOMPARE(rig.engine.balance(2).text(), "2.00");
        QCOMPARE(desk.outlooks(), QStringList{});
    }

    void aRepeatedEffectIsACommandOfItsOwn() {
        FlowRig rig("[[flow.step]]\nname = 'pay'\nledger = 'DEPOSIT_SAVINGSACCOUNT'\ntarget = '1'\n" + step("b"));
        rig.engine.openAccount();
        rig.engine.requireChecker("DEPOSIT_SAVINGSACCOUNT");
        rig.target.answer("/b", {{503}});
        rig.await(rig.start(transactionBody(TestClock::firstDay(), "8")), "held");
        const TestDesk checker(rig.engine.baseUrl(), {.user = "operator2", .clock = rig.clock.clock()});
        checker.run(checker.plan(checker.find({}, Queue::Approvals), Action::Approve));
        rig.runUntil(1, "parked");

        QCOMPARE(rig.act(1, "retry", R"("from":"pay","repeatEffects":true)").status, 202);
        rig.await(1, "held");
        QVERIFY_CONTAINS(must(casePayload(*checker, checker.find({}, Queue::Approvals).at(0))), "transactionAmount");
        checker.run(checker.plan(checker.find({}, Queue::Approvals), Action::Approve));
        QCOMPARE(checker.outlooks({}, Queue::Approvals), QStringList{});
        QCOMPARE(rig.engine.balance(1).text(), "16.00");
    }

    void theVerbsShowRetryAndResolve() {
        FlowRig rig(step("a") + step("b"));
        park(rig, 4, replayed(500));
        const Redrivectl ctl(rig.engine.baseUrl());
        const QStringList yes{"--yes", "--reason", "a test"};
        const Json shown = ctl.json({"show", "transactions", "1"});
        QCOMPARE(shown["steps"].raw().toByteArray(), R"([{"name":"a","state":"done"},{"name":"b","state":"failed"}])");
        QCOMPARE(shown["attempts"].children().at(1)["statusCode"].integer(), 500);

        QCOMPARE(ctl.json(QStringList{"retry", "transactions", "--all"} + yes, 1)["plan"]["needsDecision"].integer(),
                 4);
        const QStringList fromA{"retry", "transactions", "--id", "1", "--new-key", "--from", "a"};
        QVERIFY_CONTAINS(ctl.run(fromA + QStringList{"--dry-run"}).output, "run again under their old keys");
        QCOMPARE(ctl.json(fromA + yes)["outcome"]["succeeded"].integer(), 1);
        QCOMPARE(ctl.run(QStringList{"retry", "transactions", "--all", "--from", "z"} + yes).status, 2);
        for (const auto& [id, action] : {std::pair{"2", "continue"}, {"3", "abort"}, {"4", "rethrow"}})
            QCOMPARE(ctl.json(QStringList{"resolve", "--id", id, "--action", action} + yes)["outcome"]["succeeded"]
                         .integer(),
                     1);
        QCOMPARE(ctl.json(QStringList{"retry", "transactions", "--id", "3"} + yes, 1)["plan"]["blocked"].integer(), 1);
        QCOMPARE(ctl.json({"status"})["queues"]["transactions"].integer(), 0);
        QCOMPARE(rig.target.received().size(), 8 + 2);
    }

    void theSampleHasParkedTransactionsThatARetryCompletes() {
        if (onPostgres())
            QSKIP("The sample is an SQLite store.");
        const QTemporaryDir folder;
        const Redrivectl ctl({});
        QCOMPARE(ctl.run({"sample", "--data", folder.path(), "--commands", "1000"}).status, 0);
        const Json result = ctl.json({"retry", "transactions", "--filter", "insufficient", "--yes", "--reason",
                                      "a test", "--data", folder.path()});
        QCOMPARE(result["outcome"]["succeeded"].integer(), 46);
    }
};

REDRIVE_SUITE(QueueTest)

} // namespace redrive::test

#include "QueueTest.moc"
