#include "tests/engine/Log.h"

#include <future>

namespace redrive::test {

class MakerCheckerTest : public QObject {
    Q_OBJECT

    /// Account 1 holds 100, and its withdrawals need a checker.
    static void prepare(const TestEngine& engine) {
        engine.openAccount(100);
        engine.requireChecker("WITHDRAWAL_SAVINGSACCOUNT");
    }
    static Reply withdraw(const TestEngine& engine, const QString& key, const QString& user = "maker") {
        return engine.send("POST", accountPath(1, "withdrawal"), transactionBody(Today, "60"), key, user);
    }
    static QString pathOf(const Reply& held) { return "/makercheckers/" + held.json()["commandId"].text(); }
    static Reply check(const TestEngine& engine, const Reply& held, const QString& command,
                       const QString& user = "operator") {
        return engine.send("POST", pathOf(held) + "?command=" + command, {}, {}, user);
    }

private slots:
    void initTestCase_data() { onBothStores(); }

    void nothingHappensUntilTheApproval() {
        const TestEngine engine = engineOnThisStore();
        prepare(engine);
        const Reply held = withdraw(engine, "k");
        QCOMPARE(held.body, R"({"commandId":8,"resourceId":1,"rollbackTransaction":true})");
        QCOMPARE(engine.balance(1).text(), "100.00");
        QCOMPARE(withdraw(engine, "k").body, held.body);
        QCOMPARE(lastChange(engine)["customer"].text(), "Ada Obi");
        QCOMPARE(engine.call("GET", "/makercheckers").children().at(0)["processingResult"].text(), "Awaiting Approval");
        QCOMPARE(engine.send("GET", "/makercheckers", {}, {}, "maker").body, "[]");

        const Reply approved = check(engine, held, "approve");
        QCOMPARE(engine.balance(1).text(), "40.00");
        QCOMPARE(withdraw(engine, "k").body, approved.body);
        const Json row = lastChange(engine);
        QCOMPARE(row["id"].text() + row["status"].text() + row["maker"].text() + row["checker"].text(),
                 "81makeroperator");
        QVERIFY(engine.call("GET", "/makercheckers").children().empty());
    }

    void itNeedsTheSettingTheFlagAndAnOrdinaryUser() {
        const TestEngine engine = engineOnThisStore();
        prepare(engine);
        QStringList flagged;
        for (const Json& permission : engine.call("GET", "/permissions?makerCheckerable=true").children()) {
            if (permission["selected"].boolean() == true)
                flagged << permission["code"].text();
        }
        QCOMPARE(flagged, QStringList{"WITHDRAWAL_SAVINGSACCOUNT"});
        withdraw(engine, "super user", "admin");
        QCOMPARE(withdraw(engine, "invalid at once").status, 403);
        engine.send("POST", accountPath(1, "deposit"), transactionBody(Today, "21"), {}, "maker");
        engine.call("PUT", "/configurations/name/maker-checker", R"({"enabled":false})");
        withdraw(engine, "switched off");
        QCOMPARE(engine.balance(1).text(), "1.00");
        QCOMPARE(engine.send("PUT", "/permissions", R"({"permissions":{"NOPE":true}})").status, 404);
    }

    void makersDoNotCheckTheirOwn() {
        const TestEngine engine = engineOnThisStore();
        prepare(engine);
        const Reply held = withdraw(engine, "k", "operator");
        QCOMPARE(check(engine, held, "approve").code(), "error.msg.command.unsupported");
        QCOMPARE(check(engine, held, "reject").code(), "error.msg.command.unsupported");
        QCOMPARE(engine.send("DELETE", pathOf(held), {}, {}, "operator").status, 400);
        engine.call("PUT", "/configurations/name/enable-same-maker-checker", R"({"enabled":true})");
        QCOMPARE(check(engine, held, "approve").status, 200);
    }

    void simultaneousApprovalsRunTheCommandOnce() {
        const TestEngine engine = engineOnThisStore();
        prepare(engine);
        engine.call("POST", accountPath(1, "deposit"), transactionBody(Today, "900"));
        const Reply held = withdraw(engine, "k");
        std::vector<std::future<Reply>> approvals(8);
        for (auto& approval : approvals)
            approval = std::async(std::launch::async, [&] { return check(engine, held, "approve"); });
        QStringList codes;
        for (auto& approval : approvals)
            codes << approval.get().code();
        QCOMPARE(codes.count("error.msg.command.id.not.awaiting.approval"), 7);
        QCOMPARE(engine.balance(1).text(), "940.00");
    }

    void aFailedApprovalKeepsItsKeyEvenIfTheCodeIsListed() {
        const TestEngine engine = engineOnThisStore();
        engine.requireChecker("CREATE_CLIENT");
        const Reply held = engine.send("POST", "/clients", clientBody(Today), "k", "maker");
        engine.setBusinessDate(Today.addDays(-1));
        QCOMPARE(check(engine, held, "approve").code(), "error.msg.clients.activationDate.in.the.future");
        QCOMPARE(keysAndStatuses(engine), QStringList{"k:5"});
        QVERIFY(!engine.call("GET", "/audits?entityName=CLIENT").children().at(0)["clientId"].hasValue());
    }

    void aRejectionIsFinalForItsKey() {
        const TestEngine engine = engineOnThisStore();
        prepare(engine);
        const Reply held = withdraw(engine, "k");
        QCOMPARE(check(engine, held, "reject").body, R"({"commandId":8})");
        const Reply again = withdraw(engine, "k");
        QCOMPARE(again.status, 403);
        QVERIFY_CONTAINS(again.body, "operator rejected command 8");
        QCOMPARE(check(engine, held, "approve", "operator2").status, 404);
        QCOMPARE(engine.balance(1).text(), "100.00");
    }

    void aDeletionFreesTheKeyAndStillReachesTheFeed() {
        const TestEngine engine = engineOnThisStore();
        prepare(engine);
        const Reply held = withdraw(engine, "k");
        const QString cursor = changes(engine)["cursor"].text();
        engine.call("DELETE", pathOf(held));
        QCOMPARE(changes(engine, cursor)["items"].children().at(0)["status"].integer(), 3);
        QCOMPARE(engine.send("GET", "/audits/8").status, 404);
        QCOMPARE(check(engine, held, "approve").code(), "error.msg.command.id.invalid");
        const Reply again = withdraw(engine, "k");
        QVERIFY(again.status == 200 && !again.replayed);
    }
};

REDRIVE_SUITE(MakerCheckerTest)

} // namespace redrive::test

#include "MakerCheckerTest.moc"
