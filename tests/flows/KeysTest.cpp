#include "tests/flows/FlowRig.h"

#include <future>

namespace redrive::test {

using Responses = QList<Target::Response>;

/// When a key is kept and when it is replaced, and what operators may do.
class KeysTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { onBothStores(); }

    void anOperatorsRetry_data() {
        constexpr int HangUp = Target::Response::HangUp;
        const QByteArray rule = R"({"errors":[{"userMessageGlobalisationCode":"error.msg.no.funds"}]})";
        QTest::addColumn<Responses>("failures");
        QTest::addColumn<QString>("keys");
        QTest::newRow("a 5xx keeps the key") << Responses{{500}, {503}} << "aaa";
        QTest::newRow("a lost answer keeps it") << Responses{{HangUp}} << "aa";
        QTest::newRow("a retryable 4xx keeps it") << Responses{{429}, {409}, replayed(425)} << "aaaa";
        QTest::newRow("a redirect keeps it") << Responses{{303}} << "aa";
        QTest::newRow("a refusal gets a new one") << Responses{{400}, {403}} << "abc";
        QTest::newRow("a business refusal settles an earlier doubt") << Responses{{503}, {403, rule}} << "aab";
        QTest::newRow("a refusal at the door settles none") << Responses{{HangUp}, {401}, {404}} << "aaaa";
    }
    void anOperatorsRetry() {
        QFETCH(Responses, failures);
        QFETCH(QString, keys);
        FlowRig rig(step("a") + step("b"));
        rig.target.answer("/b", failures + Responses{{200}});
        const qint64 id = rig.start();
        for (qsizetype round = 0; round < failures.size(); ++round) {
            const Json parked = rig.await(id, "parked");
            QCOMPARE(parked["skipUntil"].text(), "b");
            QCOMPARE(rig.act(id, "retry").status, 202);
        }
        rig.await(id, "completed");
        QCOMPARE(rig.target.keyPattern("/b"), keys);
        QCOMPARE(rig.target.received("/a").size(), 1);
    }

    void aTimeoutAndARestartKeepTheKey() {
        FlowRig rig(step("a", "timeout = 600"));
        rig.target.answer("/a", {{Target::Response::Never}});
        const qint64 id = rig.start();
        QTRY_COMPARE(rig.target.received().size(), 1);
        rig.reconfigure(step("a", "timeout = 1"));
        QCOMPARE(rig.await(id, "parked")["fault"]["code"].text(), "target.timeout");
        rig.target.answer("/a", {{200}});
        rig.act(id, "retry");
        rig.await(id, "completed");
        QCOMPARE(rig.target.keyPattern(), "aaa");
    }

    void aReplayedFailureEndsTheRetriesAndNeedsADecision() {
        FlowRig rig(step("a", "retry = { count = 9, interval = 0 }"));
        rig.target.answer("/a", {{500}, replayed(500), {200}});
        const qint64 id = rig.start();
        rig.await(id, "parked");
        QCOMPARE(rig.act(id, "retry").code(), "error.msg.transaction.stored.failure");
        rig.act(id, "retry", R"("newKey":true)");
        rig.await(id, "completed");
        QCOMPARE(rig.target.keyPattern(), "aab");
    }

    void anEditInDoubtKeepsTheKeyAndIsNotTakenAsApplied() {
        FlowRig rig(step("a"));
        rig.target.answer("/a", {{Target::Response::HangUp}, {422}, replayed(200)});
        const qint64 id = rig.start(R"({"sum":100})");
        rig.await(id, "parked");
        rig.act(id, "retry", R"("payload":{"sum":90},"newKey":true)");
        rig.await(id, "parked");
        rig.act(id, "retry");
        QCOMPARE(rig.await(id, "parked")["fault"]["code"].text(), "edit.not.applied");
        rig.act(id, "retry");
        QCOMPARE(rig.await(id, "parked")["fault"]["code"].text(), "edit.not.applied");
        QCOMPARE(rig.target.keyPattern(), "aaaa");
        QCOMPARE(rig.target.received().last().body, R"({"sum":90})");
    }

    void aSuccessThatOvertakesTheErrorHandlerIsNotSentAgain() {
        FlowRig rig("on_error = { then = 'retry' }" + step("pay", "reply = { timeout = 60 }") +
                    step("tell", "on_error = true\nretry = { count = 1, interval = 5 }"));
        rig.target.answer("/tell", {{503}, {200}});
        rig.await(rig.start(), "waiting");
        rig.reply("ERROR");
        rig.await(1, "handling");
        rig.await(2, "sleeping");
        QCOMPARE(rig.reply("COMPLETED"), "matched");
        rig.runUntil(2, "completed");
        rig.await(1, "parked");
        rig.act(1, "retry");
        rig.await(1, "completed");
        QCOMPARE(rig.target.received("/pay").size(), 1);
    }

    void anEditAfterAReplyStopsUntilItIsUndone() {
        FlowRig rig(step("pay", "reply = { timeout = 60 }") + step("tell"));
        rig.target.answer("/tell", {{503}, {200}});
        rig.await(rig.start(R"({"sum":10})"), "waiting");
        rig.reply("COMPLETED");
        rig.await(1, "parked");
        for (const char* more : {R"("from":"pay","payload":{"sum":20})", ""}) {
            rig.act(1, "retry", more);
            QCOMPARE(rig.await(1, "parked")["fault"]["code"].text(), "edit.not.applied");
        }
        rig.act(1, "retry", R"("payload":{"sum":10})");
        rig.await(1, "completed");
    }

    void aFinishedStepRunsAgainUnderItsKeyUnlessItsEffectIsRepeated() {
        FlowRig rig(step("a") + step("b"));
        rig.target.answer("/b", {{503}});
        const qint64 id = rig.start();
        for (const auto& [deed, more] :
             {std::pair{"replay", ""}, {"retry", R"("from":"a")"}, {"retry", R"("from":"a","repeatEffects":true)"}}) {
            rig.await(id, "parked");
            QCOMPARE(rig.act(id, deed, more).status, 202);
        }
        rig.await(id, "parked");
        QCOMPARE(rig.target.keyPattern("/a"), "aaab");
        QCOMPARE(rig.target.keyPattern("/b"), "aaaa");
    }

    void aHeldCommandWaitsUntilItsKeyReplaysSuccess() {
        FlowRig rig(step("a") + step("b"));
        rig.target.answer(
            "/a", {{200, R"({"commandId":5,"rollbackTransaction":true})"}, replayed(425), {503}, replayed(200)});
        const qint64 id = rig.start();
        rig.await(id, "held");
        QCOMPARE(rig.target.paths(), QStringList{"/a"});
        QCOMPARE(rig.runUntil(id, "completed")["failures"].integer(), 0);
        QCOMPARE(rig.target.keyPattern(), "aaaab");
    }

    void continueAbortAndRethrowAreRecordedAndFinal() {
        FlowRig rig(step("a") + step("b"));
        rig.target.answer("/a", {{400}});
        for (const auto& [deed, phase, state] : {std::tuple{"continue", "completed", "closed.completed"},
                                                 {"abort", "aborted", "closed.aborted"},
                                                 {"rethrow", "faulted", "closed.faulted"}}) {
            const qint64 id = rig.start();
            rig.await(id, "parked");
            rig.act(id, deed);
            const Json ended = rig.await(id, phase);
            QCOMPARE(ended["state"].text(), state);
            const Json action = ended["history"].children().at(1);
            QCOMPARE(action["title"].text() + ", " + action["user"].text() + ", " + action["note"].text(),
                     deed + QString(", operator, a test"));
            QCOMPARE(rig.act(id, "retry").code(), "error.msg.transaction.state");
        }
        QCOMPARE(rig.target.paths(), (QStringList{"/a", "/b", "/a", "/a"}));
    }

    void ofTwoOperatorsOneWinsAndMayRepeatItself() {
        FlowRig rig(step("a"));
        rig.target.answer("/a", {{400}});
        const qint64 id = rig.start();
        const QByteArray body = R"({"reason":"r","version":)" + rig.await(id, "parked")["version"].bytes() + '}';
        const auto retryAs = [&](const QString& user) {
            return rig.engine.send("POST", "/recovery/transactions/1?command=retry", body, "key", user).status;
        };
        std::future<int> other = std::async(retryAs, "operator2");
        const int first = retryAs("operator");
        QCOMPARE(first + other.get(), 202 + 409);
        rig.await(id, "parked");
        QCOMPARE(retryAs(first == 202 ? "operator" : "operator2"), 202);
        QCOMPARE(retryAs(first == 202 ? "operator2" : "operator"), 409);
        QCOMPARE(rig.read(id)["phase"].text(), "parked");
        QCOMPARE(rig.target.received().size(), 2);
    }
};

REDRIVE_SUITE(KeysTest)

} // namespace redrive::test

#include "KeysTest.moc"
