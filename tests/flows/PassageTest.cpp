#include "tests/flows/FlowRig.h"

namespace redrive::test {

class PassageTest : public QObject {
    Q_OBJECT

    static QByteArray split(const QByteArray& more) {
        return "[[flow.step]]\nname = 'each'\nsplit = 'lines'\n" + more +
               "\n[[flow.step]]\nname = 'one'\nurl = 'TARGET/one/{parent.batch}/{n}'\nconcurrency = 1\n"
               "[[flow.step]]\nname = 'all'\njoin = true\n" +
               step("report");
    }
    const QByteArray m_lines = R"({"batch":"b","lines":[{"n":1},{"n":2},{"n":3}]})";

private slots:
    void initTestCase_data() { onBothStores(); }

    void stepsPassFieldsAndStatusAlong() {
        FlowRig rig(
            step("a", "add_fields = { receipt = 'made.id' }\nset_status = 'PAID'") +
            step("b", "when_status = 'OTHER'") +
            step(
                "c",
                "when_status = 'PAID'\nskip_until = 'e'\nbody = '{\"r\":{receipt},\"sum\":{sum},\"t\":\"<{memo}>\"}'") +
            step("d") + step("e"));
        rig.target.answer("/a", {{200, R"({"made":{"id":77}})"}});
        const QByteArray payload = "{ \"sum\": 1234567890123.10, \"memo\": \"say \\\"hi\\\"\", \"receipt\": 1 }";
        const Reply reply = rig.engine.send("POST", "/recovery/flows/f/transactions?wait=60", payload);
        QCOMPARE(reply.status, 200);
        QCOMPARE(reply.json()["state"].text(), "closed.completed");
        QCOMPARE(rig.target.paths(), (QStringList{"/a", "/c", "/e"}));
        QCOMPARE(rig.target.received()[0].body, payload);
        QCOMPARE(rig.target.received()[1].body, "{\"r\":77,\"sum\":1234567890123.10,\"t\":\"<say \\\"hi\\\">\"}");
        QCOMPARE(rig.target.keyPattern(), "abc");
        const QString key = rig.target.received()[0].headers["idempotency-key"];
        QVERIFY(key.startsWith("rdf-1-") && key.size() <= 50);
    }

    void skipUntilPassesEarlierStepsAndRefusesAnUnknownName() {
        const FlowRig rig(step("a") + step("b"));
        rig.await(rig.start("{}", "?skipUntil=b"), "completed");
        QCOMPARE(rig.target.paths(), QStringList{"/b"});
        const Reply reply = rig.engine.send("POST", "/recovery/flows/f/transactions?skipUntil=z", "{}");
        QCOMPARE(reply.status, 400);
        QVERIFY_CONTAINS(reply.body, "a, b");
    }

    void aSendersKeyStartsOneTransaction() {
        FlowRig rig(step("a"));
        rig.target.answer("/a", {{400}, {200}});
        const auto post = [&](const QByteArray& body) {
            return rig.engine.send("POST", "/recovery/flows/f/transactions?wait=60", body, "k");
        };
        QCOMPARE(post(R"({"n":1})").status, 422);
        rig.act(1, "retry", R"("payload":{"n":2})");
        rig.await(1, "completed");
        QCOMPARE(post(R"({"n":1})").json()["id"].integer(), 1);
        QCOMPARE(post(R"({"n":3})").code(), "error.msg.idempotency.key.reused");
        QCOMPARE(rig.target.received().size(), 2);
    }

    void anOrderKeyHoldsLaterOnesBehindAParkedOne() {
        FlowRig rig("order_key = '{account}'\n[[flow.step]]\nname = 'a'\nurl = 'TARGET/{account}/{n}'");
        rig.target.answer("/7/1", {{503}, {200}});
        for (const char* payload : {R"({"account":7,"n":1})", R"({"account":7,"n":2})", R"({"account":7,"n":3})"})
            rig.start(payload);
        QCOMPARE(rig.await(1, "parked")["waitingBehind"].integer(), 2);
        rig.await(rig.start(R"({"account":8,"n":4})"), "completed");
        QCOMPARE(rig.read(3)["waitsFor"].integer(), 1);
        rig.act(1, "retry");
        rig.await(3, "completed");
        QCOMPARE(rig.target.paths(), (QStringList{"/7/1", "/8/4", "/7/1", "/7/2", "/7/3"}));
    }

    void anEditedOrderKeyMovesItToTheOtherLine() {
        FlowRig rig("order_key = '{account}'\n" + step("a"));
        rig.target.answer("/a", {{400}, {400}, {200}});
        rig.await(rig.start(R"({"account":80})"), "parked");
        rig.await(rig.start(R"({"account":81})"), "parked");
        rig.await(rig.start(R"({"account":81})"), "queued");
        rig.act(2, "retry", R"("payload":{"account":80})");
        rig.await(3, "completed");
        QCOMPARE(rig.read(2)["waitsFor"].integer(), 1);
        rig.act(1, "abort");
        rig.await(2, "completed");
    }

    void aChildsErrorCanBeItsOwn() {
        FlowRig rig(split("fail_siblings = false"));
        rig.target.answer("/one/b/1", {{503}, {200}});
        rig.start(m_lines);
        rig.await(1, "waiting");
        rig.await(2, "parked");
        rig.await(4, "completed");
        QCOMPARE(rig.read(1)["children"].children().front()["id"].integer(), 2);
        rig.act(2, "retry");
        rig.await(1, "completed");
        QCOMPARE(rig.target.paths(), (QStringList{"/one/b/1", "/one/b/2", "/one/b/3", "/one/b/1", "/report"}));
    }

    void aChildsErrorCanStopItsSiblingsUntilItIsMended() {
        FlowRig rig(split({}));
        rig.target.answer("/one/b/1", {{503}, {200}});
        rig.start(m_lines);
        QCOMPARE(rig.await(4, "halted")["errorStatus"].text(), "HAS_ERROR");
        QCOMPARE(rig.target.paths(), QStringList{"/one/b/1"});
        rig.act(2, "retry");
        rig.await(1, "completed");
        QCOMPARE(rig.target.keyPattern("/one"), "aabc");
    }

    void anAbortedChildParksItsParentAndAReplaySplitsNoMore() {
        FlowRig rig(split("fail_siblings = false"));
        rig.target.answer("/one/b/2", {{400}});
        rig.start(m_lines);
        rig.await(3, "parked");
        rig.act(3, "abort");
        QCOMPARE(rig.await(1, "parked")["fault"]["code"].text(), "flow.child.aborted");
        rig.act(1, "replay");
        QCOMPARE(rig.await(1, "parked")["childCount"].integer(), 3);
        rig.act(1, "continue");
        rig.await(1, "completed");
        QCOMPARE(rig.target.received().size(), 4);
    }

    void aJoinThatWasContinuedWaitsForNewParts() {
        FlowRig rig(split(""));
        rig.target.answer("/one", {{400}});
        rig.target.answer("/report", {{503}, {200}});
        rig.start(R"({"batch":"b","lines":[{"n":1}]})");
        rig.await(2, "parked");
        rig.act(2, "abort");
        rig.await(1, "parked");
        rig.act(1, "continue");
        rig.await(1, "parked");
        rig.act(1, "replay", R"("repeatEffects":true)");
        rig.await(1, "waiting");
        rig.await(3, "parked");
        QCOMPARE(rig.target.received("/report").size(), 1);
    }

    void anEditDoesNotReachPartsThatWereMadeBeforeIt() {
        FlowRig rig(split(""));
        rig.target.answer("/report", {{503}, {200}});
        rig.await(rig.start(m_lines), "parked");
        rig.act(1, "retry", R"("from":"each","payload":{"batch":"c","lines":[{"n":5}]})");
        QCOMPARE(rig.await(1, "parked")["fault"]["code"].text(), "edit.not.applied");
        rig.act(1, "retry", R"("payload":)" + m_lines);
        rig.await(1, "completed");
        QCOMPARE(rig.target.received("/one").size(), 3);
    }

    void aContinuedStepRunsAgainOnlyIfItIsNamed() {
        FlowRig rig(step("pay", "set_status = 'PAID'") + step("tell", "when_status = ['PAID']"));
        rig.target.answer("/pay", {{400}, {200}});
        rig.target.answer("/tell", {{503}});
        rig.await(rig.start(), "parked");
        QCOMPARE(rig.act(1, "retry", R"("from":"tell")").code(), "error.msg.transaction.step.status");
        for (const auto& [deed, more] : {std::pair{"continue", ""}, {"replay", ""}, {"retry", R"("from":"pay")"}}) {
            rig.act(1, deed, more);
            rig.await(1, "parked");
        }
        QCOMPARE(rig.target.paths().join(' '), "/pay /tell /tell /pay /tell");
    }

    void aHandlerRunsOnceForAStepUnlessItIsAskedFor() {
        FlowRig rig(step("credit") + step("refund", "on_error = true"));
        rig.target.answer("/credit", {{400}});
        rig.await(rig.start(), "parked");
        for (const char* deed : {"retry", "rethrow"}) {
            rig.act(1, deed);
            rig.await(1, "parked");
        }
        QCOMPARE(rig.target.paths().join(' '), "/credit /refund /credit /refund");
        rig.act(1, "retry");
        rig.await(1, "parked");
        QCOMPARE(rig.target.received("/refund").size(), 2);
    }

    void anEditDoesNotPutTwoOfOneOrderKeyUnderWay() {
        FlowRig rig("order_key = '{account}'\n" + step("a", "retry = { count = 1, interval = 100 }"));
        rig.target.answer("/a", {{400}, {503}});
        rig.await(rig.start(R"({"account":80})"), "parked");
        rig.await(rig.start(R"({"account":81})"), "sleeping");
        QCOMPARE(rig.act(1, "retry", R"("payload":{"account":81})").code(), "error.msg.transaction.order");
    }

    void errorStepsMendAndSendItBack() {
        FlowRig rig("on_error = { then = 'retry' }" + step("a") + step("b") +
                    step("mend", "on_error = true\nbody = '{\"at\":\"{error.step}\"}'"));
        rig.target.answer("/b", {{400}, {200}});
        rig.await(rig.start(), "completed");
        QCOMPARE(rig.target.paths(), (QStringList{"/a", "/b", "/mend", "/b"}));
        QCOMPARE(rig.target.received("/mend")[0].body, R"({"at":"b"})");

        rig.target.answer("/b", {{400}});
        rig.await(rig.start(), "parked");
        QCOMPARE(rig.target.received("/mend").size(), 1 + 4);
    }

    void errorsCanGoToAnotherFlow() {
        FlowRig rig("on_error = { flow = 'g' }" + step("a") + "[[flow]]\nname = 'g'" + step("tell"));
        rig.target.answer("/a", {{400}});
        QCOMPARE(rig.await(rig.start(), "parked")["children"].children().at(0)["flow"].text(), "g");
        QCOMPARE(rig.target.paths(), (QStringList{"/a", "/tell"}));
    }

    void aLedgerStepWaitsForACheckerAndPaysOnce() {
        FlowRig rig("[[flow.step]]\nname = 'pay'\nledger = 'DEPOSIT_SAVINGSACCOUNT'\ntarget = '1'");
        const qint64 account = rig.engine.openAccount();
        rig.engine.requireChecker("DEPOSIT_SAVINGSACCOUNT");
        const qint64 id = rig.start(transactionBody(TestClock::firstDay(), "10.50"));
        QCOMPARE(rig.await(id, "held")["status"].text(), "IN_PROGRESS");
        QCOMPARE(rig.engine.balance(account), Amount{});
        const QString command = rig.engine.call("GET", "/makercheckers").children().at(0)["id"].text();
        rig.engine.call("POST", "/makercheckers/" + command + "?command=approve");
        rig.runUntil(id, "completed");
        QCOMPARE(rig.engine.balance(account).text(), "10.50");
    }

    void aPayloadCannotSteerACall() {
        FlowRig rig("[[flow.step]]\nname = 'a'\nurl = 'TARGET/x/{p}?q={q}'\nheaders = { X-Memo = '{h}' }");
        for (const char* payload :
             {R"({"p":"..","q":"","h":"h"})", R"({"p":"a/b","q":"","h":"h"})", R"({"p":"","q":"","h":"h"})",
              "{\"p\":\"a\",\"q\":\"\",\"h\":\"h\\r\\nX-Other: 1\"}", R"({"p":{},"q":"","h":"h"})",
              R"({"q":"","h":"h"})"})
            QCOMPARE(rig.await(rig.start(payload), "parked")["fault"]["code"].text(), "payload.field.unusable");
        rig.target.answer("/x", {{307, "", "Location: " + rig.target.url() + "/moved"}});
        rig.await(rig.start("{\"p\":\"a?b#c\",\"q\":\"1&r=/2\",\"h\":\"h\"}"), "parked");
        QCOMPARE(rig.target.paths(), QStringList{"/x/a%3Fb%23c?q=1%26r%3D%2F2"});
    }

    void secretsAreSentAndNeverKept() {
        qputenv("FLOW_TEST_SECRET", "hunter2-hunter2");
        FlowRig rig("[[flow.step]]\nname = 'a'\nurl = 'TARGET/a?t={env:FLOW_TEST_SECRET}'\n"
                    "auth = { user = 'u', password = '{env:FLOW_TEST_SECRET}' }");
        rig.target.answer("/a", {{400, R"({"message":"hunter2-hunter2 is wrong"})"}});
        const Json parked = rig.await(rig.start(), "parked");
        QCOMPARE(rig.target.paths(), QStringList{"/a?t=hunter2-hunter2"});
        QCOMPARE(rig.target.received()[0].headers["authorization"],
                 "Basic " + QByteArray("u:hunter2-hunter2").toBase64());
        QCOMPARE(parked["fault"]["message"].text(), "*** is wrong");
        QVERIFY(!parked.raw().contains("hunter2") &&
                !rig.engine.call("GET", "/recovery/flows").raw().contains("hunter2"));
    }

    void aSlowTargetHoldsUpNoOther() {
        FlowRig rig(step("slow", "concurrency = 2\ntimeout = 600\nskip_until = 'quick'") + step("quick"));
        rig.target.answer("/slow", {{Target::Response::Never}});
        for (int count = 0; count < 6; ++count)
            rig.start();
        rig.await(rig.start("{}", "?skipUntil=quick"), "completed");
        QTRY_COMPARE(rig.target.received("/slow").size(), 2);
        QCOMPARE(rig.act(6, "abort").status, 202);
    }
};

REDRIVE_SUITE(PassageTest)

} // namespace redrive::test

#include "PassageTest.moc"
