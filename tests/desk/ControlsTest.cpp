#include "core/desk/Controls.h"
#include "core/desk/Status.h"
#include "tests/support/core/Suite.h"
#include "tests/support/desk/Failures.h"
#include "tests/support/desk/TestDesk.h"

using namespace redrive;
using namespace redrive::desk;
using namespace redrive::test;

class ControlsTest : public QObject {
    Q_OBJECT
private slots:
    void aDateChangeShowsWhatItUnblocks() {
        const FailingBank bank;
        bank.failClients(3);
        bank.send("POST", "/clients", clientBody(bank.tomorrow.addDays(5)));
        const TestDesk desk(bank.baseUrl());
        must(desk->sync());
        const DateChange change = must(previewDateChange(*desk, bank.tomorrow));
        QCOMPARE(change.unblocked.size(), 3);
        QCOMPARE(change.warning, "");
        QVERIFY_CONTAINS(errorOf(changeBusinessDate(*desk, change, "", false)), "reason");
        QCOMPARE(must(changeBusinessDate(*desk, change, "the job is late", false)), Applied::Done);
        QCOMPARE(bank.businessDate(), bank.tomorrow);
        QCOMPARE(desk.find("outlook:ready").size(), 3);
        QCOMPARE(desk.journal("late outcome:succeeded").at(0).after, isoText(bank.tomorrow));
        QCOMPARE(must(serverChanges(*desk, {}, Instant::max())).size(), 1);
    }

    void anUnusualMoveNeedsAFurtherConfirmation_data() {
        QTest::addColumn<int>("days");
        QTest::addColumn<QString>("warning");
        QTest::newRow("back") << -1 << "again";
        QTest::newRow("two days on") << 2 << "not paid";
    }
    void anUnusualMoveNeedsAFurtherConfirmation() {
        QFETCH(int, days);
        QFETCH(QString, warning);
        const FailingBank bank;
        const TestDesk desk(bank.baseUrl());
        must(desk->sync());
        const DateChange change = must(previewDateChange(*desk, bank.businessDate().addDays(days)));
        QVERIFY_CONTAINS(errorOf(changeBusinessDate(*desk, change, "why", false)), warning);
        QCOMPARE(bank.businessDate(), change.from);
        must(changeBusinessDate(*desk, change, "why", true));
        QCOMPARE(bank.businessDate(), change.to);
    }

    void aDateMovedMeanwhileIsNotMovedBack() {
        const FailingBank bank;
        const TestDesk desk(bank.baseUrl());
        must(desk->sync());
        const DateChange change = must(previewDateChange(*desk, bank.tomorrow));
        bank.setBusinessDate(bank.tomorrow.addDays(1));
        QCOMPARE(changeBusinessDate(*desk, change, "why", false).error().code, ErrorCode::Conflict);
        QCOMPARE(bank.businessDate(), bank.tomorrow.addDays(1));
    }

    void aMakerCannotMoveTheDate() {
        const FailingBank bank;
        const TestDesk desk(bank.baseUrl(), {.user = "maker"});
        must(desk->sync());
        QVERIFY_CONTAINS(errorOf(previewDateChange(*desk, bank.tomorrow)), "UPDATE_BUSINESS_DATE");
    }

    void suggestsCodesByWhatTheyWouldCover() {
        const FailingBank bank;
        const qint64 account = bank.openAccount();
        bank.withdraw(account, "1", "a");
        bank.withdraw(account, "2", "b");
        const TestDesk desk(bank.baseUrl());
        must(desk->sync());
        const QStringList listed = must(status(*desk)).server.settings.recoverableCodes;
        const CodeUse suggested = must(codeUses(*desk, listed)).at(listed.size());
        QCOMPARE(suggested.code, ShortFundsCode);
        QCOMPARE(suggested.covered, 2);

        must(changeCodes(*desk, listed, listed + QStringList{ShortFundsCode}, "why"));
        bank.withdraw(account, "3", "c");
        QCOMPARE(desk.outlooks(), (QStringList{"Needs a new key", "Needs a new key", "Ready"}));
    }

    void noticesAnotherChangeOfTheList() {
        const FailingBank bank;
        const TestDesk desk(bank.baseUrl());
        must(desk->sync());
        const QStringList seen = must(status(*desk)).server.settings.recoverableCodes;
        bank.listCode("theirs");
        QCOMPARE(changeCodes(*desk, seen, {"ours"}, "why").error().code, ErrorCode::Conflict);
        QVERIFY(must(status(*desk)).server.settings.recoverableCodes.contains("theirs"));
    }

    void refusesAListThatTheServerCannotKeep() {
        QVERIFY_CONTAINS(errorOf(checkCodes({"a,b"})), "not an error code");
        QVERIFY_CONTAINS(errorOf(checkCodes({QString(250, 'a'), QString(250, 'b')})), "501 characters");
        QVERIFY(checkCodes({QString(250, 'a'), QString(249, 'b')}));
    }
};

REDRIVE_SUITE(ControlsTest)
#include "ControlsTest.moc"
