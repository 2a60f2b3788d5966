#include "core/desk/Detail.h"
#include "tests/support/core/Suite.h"
#include "tests/support/desk/Failures.h"
#include "tests/support/desk/FaultyProxy.h"
#include "tests/support/desk/TestDesk.h"

using namespace redrive;
using namespace redrive::desk;
using namespace redrive::test;

class VerdictTest : public QObject {
    Q_OBJECT
private slots:
    void everyReasonHasWords() {
        for (int reason = 0; reason <= int(Reason::AlreadySo); ++reason) {
            QVERIFY(!labelOf(Reason(reason)).isEmpty());
            QVERIFY(!explain(Reason(reason), {}, {}, {}).contains('{'));
            QCOMPARE(decisionFor(Reason(reason)) != nullptr, verdictOf(Reason(reason)) == Verdict::NeedsDecision);
        }
    }

    void aFutileRetryIsNotSent() {
        const FailingBank bank;
        const qint64 account = bank.openAccount();
        bank.failClients(1);
        const QString code = bank.deposit(account, "5", "cached", bank.tomorrow).code();
        bank.listCode(code);
        const QByteArray twoFaults =
            clientBody(bank.tomorrow, "MIX")
                .replace("{", "{\"submittedOnDate\":\"" + isoText(bank.tomorrow).toLatin1() + "\",");
        bank.send("POST", "/clients", twoFaults, "mixed");
        FaultyProxy proxy(bank.baseUrl());
        const TestDesk desk(proxy.baseUrl());
        QCOMPARE(desk.outlooks(), QStringList(3, "Date still ahead"));
        QCOMPARE(summaryOf(desk.retryAll({.newKey = true})), "finished: 3 not-sent");

        bank.moveDate();
        QCOMPARE(desk.outlooks(), (QStringList{"Ready", "Needs a new key", "Needs a new key"}));
        QCOMPARE(summaryOf(desk.retryAll()), "finished: 1 succeeded, 2 not-sent");
        QCOMPARE(proxy.commands().size(), 1);
        QCOMPARE(proxy.commands()[0].key, "k-1");

        const QString id = desk.rows().at(0).item.id;
        QCOMPARE(summaryOf(desk.retryAll({.newKey = true})), "finished: 2 succeeded");
        QVERIFY_CONTAINS(desk.journal("action:retry case:" + id).at(0).details, "New key rd-" + id);
        QVERIFY_CONTAINS(desk.journal("action:start-run").at(0).details, "use new keys");
        QVERIFY(TestDesk(bank.baseUrl()).find().empty());
    }

    void twoDesksChooseOneNewKey() {
        const FailingBank bank;
        const qint64 account = bank.openAccount();
        bank.withdraw(account, "40", "w");
        bank.deposit(account, "100");
        const TestDesk first(bank.baseUrl());
        FaultyProxy proxy(bank.baseUrl());
        const TestDesk second(proxy.baseUrl(), {.user = "operator2"});
        // The first desk sends after the second has taken its last look.
        proxy.setHandler([&](const auto&, const auto& forward) {
            first.retryAll({.newKey = true});
            return forward();
        });
        QCOMPARE(summaryOf(second.retryAll({.newKey = true})), "finished: 1 succeeded");
        QCOMPARE(bank.balance(account).text(), "60.00");
    }

    void onlyTheLastAttemptIsRetried() {
        const FailingBank bank;
        const qint64 account = bank.openAccount();
        bank.withdraw(account, "40", "w");
        const TestDesk desk(bank.baseUrl());
        const Run failed = desk.retryAll({.newKey = true});
        QCOMPARE(summaryOf(failed), "finished: 1 failed");
        const Case again = desk.rows().at(0).item;
        QCOMPARE(again.attempts, 2);
        bank.deposit(account, "100");
        QCOMPARE(desk.items(desk.retryAll({.newKey = true})).at(0).key, QString("rd-%1").arg(again.lastAttempt));
        QCOMPARE(bank.balance(account).text(), "60.00");
    }

    void aKeyTakenForAnotherAccountClosesNothing() {
        const FailingBank bank;
        const qint64 poor = bank.openAccount();
        const qint64 rich = bank.openAccount(100);
        bank.listCode(ShortFundsCode);
        bank.withdraw(poor, "40", "shared");
        const TestDesk desk(bank.baseUrl());
        QCOMPARE(desk.outlooks(), QStringList{"Ready"});
        QCOMPARE(bank.withdraw(rich, "40", "shared").status, 200);
        QCOMPARE(desk.outlooks(), QStringList{"Needs a new key"});
        QCOMPARE(TestDesk(bank.baseUrl()).outlooks(), QStringList{"Needs a new key"});
    }

    void aLaterLookAlikeNeedsADecision() {
        const FailingBank bank;
        const qint64 account = bank.openAccount(40);
        QCOMPARE(bank.withdraw(account, "40", "earlier").status, 200);
        bank.withdraw(account, "40", "failed");
        const TestDesk desk(bank.baseUrl());
        QCOMPARE(desk.outlooks(), QStringList{"Needs a new key"});
        bank.moveDate();
        bank.deposit(account, "100");
        QCOMPARE(bank.withdraw(account, "\"40.00\"", "redone").status, 200);
        QCOMPARE(desk.outlooks(), QStringList{"May be done"});
        QCOMPARE(TestDesk(bank.baseUrl()).outlooks(), QStringList{"May be done"});
        QCOMPARE(summaryOf(desk.retryAll({.newKey = true})), "finished: 1 not-sent");
        QCOMPARE(summaryOf(desk.retryAll({.newKey = true, .evenIfAlike = true})), "finished: 1 succeeded");
        QCOMPARE(bank.balance(account).text(), "20.00");
    }

    void ofOpenLookAlikesOneIsSent() {
        const FailingBank bank;
        const qint64 account = bank.openAccount();
        for (const char* key : {"a", "b", "c"})
            bank.withdraw(account, "10", key);
        bank.deposit(account, "100");
        const TestDesk desk(bank.baseUrl());
        QCOMPARE(summaryOf(desk.retryAll({.newKey = true})), "finished: 1 succeeded, 2 not-sent");
        QCOMPARE(summaryOf(desk.retryAll({.newKey = true})), "finished: 2 not-sent");
        QCOMPARE(summaryOf(desk.retryAll({.newKey = true, .evenIfAlike = true})), "finished: 2 succeeded");
        QCOMPARE(bank.balance(account).text(), "70.00");
    }

    void aLookAlikeAfterThePreviewStopsTheCase_data() {
        QTest::addColumn<bool>("decided");
        QTest::newRow("with no decision") << false;
        QTest::newRow("though earlier ones were accepted") << true;
    }
    void aLookAlikeAfterThePreviewStopsTheCase() {
        QFETCH(bool, decided);
        const FailingBank bank;
        const qint64 account = bank.openAccount();
        bank.withdraw(account, "10", "a");
        bank.deposit(account, "100");
        const TestDesk desk(bank.baseUrl());
        const Plan plan = desk.plan(desk.find(), Action::Retry, {.newKey = true, .evenIfAlike = decided});
        QCOMPARE(plan.tally[Verdict::Ready], 1);
        bank.withdraw(account, "10", "redone");
        QCOMPARE(summaryOf(desk.run(plan)), "finished: 1 not-sent");
        QCOMPARE(bank.balance(account).text(), "90.00");
    }

    void anEditCanMakeLookAlikes() {
        const FailingBank bank;
        const qint64 account = bank.openAccount(50);
        bank.withdraw(account, "100", "a");
        bank.withdraw(account, "200", "b");
        bank.withdraw(account, "5", "done");
        const TestDesk desk(bank.baseUrl());
        const auto ready = [&](const char* amount) {
            return desk.plan(desk.find(), Action::Retry, {.newKey = true}, {{"transactionAmount", amount}})
                .tally[Verdict::Ready];
        };
        QCOMPARE(ready("5"), 0);
        QCOMPARE(ready("7"), 1);
        QCOMPARE(summaryOf(desk.retryAll({.newKey = true}, {{"transactionAmount", "7"}})),
                 "finished: 1 succeeded, 1 not-sent");
        QCOMPARE(bank.balance(account).text(), "38.00");
    }

    void whatRedriveNeverSends() {
        const FailingBank bank;
        bank.send("POST", "/clients", clientBody(bank.tomorrow), "rdf-1-post");
        bank.send("POST", "/businessdate", datedBody("\"type\":\"BUSINESS_DATE\",\"date\":\"soon\""));
        QCOMPARE(TestDesk(bank.baseUrl()).outlooks(), (QStringList{"Sent by a flow", "Moves the date"}));
    }

    void aViewerCannotRetry() {
        const FailingBank bank;
        bank.failClients(1);
        bank.moveDate();
        QCOMPARE(TestDesk(bank.baseUrl(), {.user = "viewer"}).outlooks(), QStringList{"No permission"});
    }

    void aLateRetryIsSaidToBeBackdated() {
        const FailingBank bank;
        bank.failClients(1);
        bank.setBusinessDate(bank.tomorrow.addDays(1));
        const TestDesk desk(bank.baseUrl());
        QCOMPARE(desk.plan(desk.find()).backdated, 1);
        QVERIFY_CONTAINS(must(caseDetail(*desk, desk.find().at(0))).explanation,
                         "backdated to " + dateText(bank.tomorrow));
    }
};

REDRIVE_SUITE(VerdictTest)
#include "VerdictTest.moc"
