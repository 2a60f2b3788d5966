#include "core/desk/Controls.h"
#include "core/desk/Status.h"
#include "tests/support/core/Suite.h"
#include "tests/support/desk/Failures.h"
#include "tests/support/desk/TestDesk.h"

using namespace redrive;
using namespace redrive::desk;
using namespace redrive::test;

class ApprovalTest : public QObject {
    Q_OBJECT
private slots:
    void eachItemReportsItsOwnOutcome() {
        const FailingBank bank;
        bank.moveDate();
        bank.requireChecker("CREATE_CLIENT");
        for (int number = 1; number <= 199; ++number)
            bank.createClient(number);
        bank.send("POST", "/clients", clientBody(bank.tomorrow, "OWN"), {}, "operator");
        const TestDesk desk(bank.baseUrl());
        const Plan plan = desk.plan(desk.find({}, Queue::Approvals), Action::Approve);
        QCOMPARE(deedOf(plan), "Approve 199 items");
        for (const char* taken : {"EXT-20", "EXT-30", "EXT-40"})
            bank.call("POST", "/clients", clientBody(bank.tomorrow, taken));
        bank.call("POST", "/makercheckers/" + plan.items[50].caseId + "?command=reject");

        const Run run = desk.run(plan);
        QCOMPARE(summaryOf(run), "finished: 195 succeeded, 3 failed, 2 not-sent");
        const std::vector<RunItem> items = desk.items(run);
        QVERIFY_CONTAINS(items[19].note, "EXT-20");
        QCOMPARE(items[50].reason, Reason::DecidedElsewhere);
        QCOMPARE(items[199].reason, Reason::OwnItem);
        QCOMPARE(bank.clientCount(), 198);
        QCOMPARE(desk.outlooks(), QStringList(3, "May be done"));
    }

    void whatWouldFailIsFlaggedFirst() {
        const FailingBank bank;
        const qint64 account = bank.openAccount(100);
        bank.requireChecker("WITHDRAWAL_SAVINGSACCOUNT");
        for (const char* amount : {"60", "60", "30"})
            bank.withdraw(account, amount, {});
        const TestDesk desk(bank.baseUrl());
        QCOMPARE(desk.outlooks({}, Queue::Approvals), (QStringList{"Has a look-alike", "Has a look-alike", "Ready"}));
        const Plan plan = desk.plan(desk.find({}, Queue::Approvals), Action::Approve);
        QCOMPARE(plan.items[1].reason, Reason::ShortOfFunds);
        QCOMPARE(moneyText(plan.readyAmounts), "USD 90.00");
        QCOMPARE(summaryOf(desk.run(plan)), "finished: 2 succeeded, 1 not-sent");
        QCOMPARE(desk.find({}, Queue::Approvals).size(), 1);
    }

    void aRetryFollowsItsChecker() {
        const FailingBank bank;
        bank.failClients(2);
        bank.moveDate();
        bank.requireChecker("CREATE_CLIENT");
        const TestDesk desk(bank.baseUrl());
        const Run run = desk.retryAll();
        QCOMPARE(summaryOf(run), "finished: 2 awaiting-approval");
        QCOMPARE(desk.find("state:awaiting-approval").size(), 2);
        QCOMPARE(desk.outlooks({}, Queue::Approvals), QStringList(2, "Your own"));

        const TestDesk checker(bank.baseUrl(), {.user = "operator2"});
        const Choices choices{{checker.find("EXT-1", Queue::Approvals).at(0), Action::Approve},
                              {checker.find("EXT-2", Queue::Approvals).at(0), Action::Reject}};
        QCOMPARE(checker.run(must(makePlan(*checker, {choices}))).title, "Approve 1 and reject 1");
        QCOMPARE(desk.outlooks("state:any"), (QStringList{"Resolved", "Rejected"}));
        QCOMPARE(summaryOf(must(findRun(*desk, run.id))), "finished: 1 succeeded, 1 failed");
        QCOMPARE(desk.plan(desk.find("state:dismissed"), Action::Restore).items.at(0).reason,
                 Reason::RejectedByChecker);
    }

    void aSuperUserMustDecideToSkipTheChecker() {
        const FailingBank bank;
        bank.failClients(1);
        bank.moveDate();
        bank.requireChecker("CREATE_CLIENT");
        const TestDesk desk(bank.baseUrl(), {.user = "admin"});
        QCOMPARE(summaryOf(desk.retryAll({.newKey = true, .evenIfAlike = true})), "finished: 1 not-sent");
        QCOMPARE(summaryOf(desk.retryAll({.withoutChecker = true})), "finished: 1 succeeded");
    }

    void aPendingLookAlikeHoldsARetryBack() {
        const FailingBank bank;
        const qint64 account = bank.openAccount();
        bank.withdraw(account, "10", "failed");
        bank.deposit(account, "100");
        bank.requireChecker("WITHDRAWAL_SAVINGSACCOUNT");
        bank.withdraw(account, "10", "redone");
        QCOMPARE(TestDesk(bank.baseUrl()).outlooks(), QStringList{"Has a look-alike"});
    }

    void aChangeOfSettingsFollowsItsChecker() {
        const FailingBank bank;
        bank.requireChecker(SettingChangeCause);
        const TestDesk desk(bank.baseUrl());
        must(desk->sync());
        const QStringList before = must(status(*desk)).server.settings.recoverableCodes;
        QCOMPARE(must(changeCodes(*desk, before, {"a"}, "why")), Applied::AwaitingApproval);
        QCOMPARE(must(status(*desk)).server.settings.recoverableCodes, before);
        const TestDesk checker(bank.baseUrl(), {.user = "operator2"});
        checker.run(
            checker.plan(checker.find(termText("cause", SettingChangeCause), Queue::Approvals), Action::Approve));
        must(desk->sync());
        QCOMPARE(must(status(*desk)).server.settings.recoverableCodes, QStringList{"a"});
        QCOMPARE(desk.journal().at(0).details, "A checker approved it.");
    }
};

REDRIVE_SUITE(ApprovalTest)
#include "ApprovalTest.moc"
