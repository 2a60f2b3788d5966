#include "core/desk/Controls.h"
#include "tests/ui/TestWindow.h"

#include <QDateEdit>
#include <QLineEdit>

using namespace redrive;
using namespace redrive::test;

class ControlsTest : public QObject {
    Q_OBJECT
private slots:
    void movingTheDateBackNeedsAFurtherConfirmation() {
        const FailingBank bank;
        const QDate earlier = bank.businessDate().addDays(-3);
        TestWindow app(bank.baseUrl());
        app.go("business-date");
        app.type("a correction");
        app.find<QDateEdit>().setDate(earlier.addDays(1));
        app.click("I have read this, and want to move the date");
        app.button("move");
        // Another date is another warning.
        app.find<QDateEdit>().setDate(earlier);
        app.until([&] { return app.find<QPushButton>("move").toolTip().contains("Confirm the warning"); });
        app.click("I have read this, and want to move the date");
        app.click("move");
        app.see("The business date is now");
        QCOMPARE(bank.businessDate(), earlier);
    }

    void aDateChangeMayAwaitAChecker() {
        const FailingBank bank;
        bank.requireChecker(desk::DateChangeCause);
        TestWindow app(bank.baseUrl());
        app.go("business-date");
        app.find<QDateEdit>().setDate(bank.tomorrow);
        app.type("early");
        app.click("move");
        app.click("Open in Approvals");
        app.awaitCases(1);
        QCOMPARE(bank.businessDate(), bank.tomorrow.addDays(-1));
    }

    void aViewerIsToldWhyNot() {
        const FailingBank bank;
        bank.failClients(1);
        bank.moveDate();
        TestWindow app(bank.baseUrl(), "viewer");
        app.awaitCases(1);
        app.until([&] { return !app.find<QPushButton>("retry").isEnabled(); });
        QVERIFY_CONTAINS(app.find<QPushButton>("retry").toolTip(), "permission");
        app.go("codes");
        app.see("viewer may not change");
    }

    void makesACauseRecoverableBesideAnothersChange() {
        const FailingBank bank;
        bank.withdraw(bank.openAccount(0), "10", "w-1");
        TestWindow app(bank.baseUrl());
        app.click("makeRecoverable");
        app.see("1 to add · 0 to remove");
        app.see("stay stored");
        app.type("senders retry after a top-up");
        bank.listCode("error.msg.theirs");
        app.sync();
        app.see("Someone else has changed the list");
        QVERIFY(!app.find<QPushButton>("save").isEnabled());
        app.click("Apply my changes to their list");
        app.click("save");
        app.until([&] { return app.session().settings().recoverableCodes.contains(ShortFundsCode); });
        QVERIFY(app.session().settings().recoverableCodes.contains("error.msg.theirs"));
        app.see("No changes");
    }

    void refusesAListThatIsTooLong() {
        const FailingBank bank;
        TestWindow app(bank.baseUrl());
        app.go("codes");
        app.find<QLineEdit>("newCode").setText("error." + QString(450, 'x'));
        app.click("addCode");
        app.type("too long");
        QVERIFY_CONTAINS(app.find<ui::Label>("error").text(), "500");
        QVERIFY(!app.find<QPushButton>("save").isEnabled());
    }
};

REDRIVE_SUITE(ControlsTest)
#include "ControlsTest.moc"
