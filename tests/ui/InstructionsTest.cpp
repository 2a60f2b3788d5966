#include "tests/support/engine/Instructions.h"
#include "tests/support/engine/BothStores.h"
#include "tests/ui/TestWindow.h"
#include "ui/widgets/ChartView.h"

#include <QLineEdit>

using namespace redrive;
using namespace redrive::test;

class InstructionsTest : public QObject {
    Q_OBJECT
private slots:
    void runsTheJobAndRetriesWhatWasShort() {
        const TestEngine bank({.clock = TestClock().clock()});
        bank.openAccount(10);
        bank.openAccount();
        addInstruction(bank, 1, 2, "10", R"("name":"Dues")");
        addInstruction(bank, 1, 2, "40", R"("name":"<b>Rent</b>")");
        TestWindow app(bank.baseUrl());
        app.go("instructions");
        app.see("The job has not run yet");
        app.click("runJob");
        app.see("1 covered (USD 10.00), 1 short (USD 40.00)");
        app.type("The night's run");
        app.click("Run the job for 2 Mar 2027");
        app.see("1 paid · 1 failed");
        app.filter("rent", 1);
        QCOMPARE(app.cell("groups", 0, "outlook"), "Still short");

        app.click("Runs");
        QCOMPARE(app.cell("instructionRuns", 0, "failed"), "USD 40.00");
        const desk::Chart& chart = app.find<ui::ChartView>().chart();
        QCOMPARE(chart.total(chart.slotCount() - 1), 2);
        app.press(Qt::Key_D);
        QVERIFY(!app.hasDialog());
        app.click("Forecast");
        QCOMPARE(app.cell("shortAccounts", 0, "short"), "USD 50.00");
        app.click("Unpaid");

        deposit(bank, 1, "40");
        app.sync();
        app.see("The account has the funds");
        app.click("retry");
        app.confirm("Retry 1 payment");
        QCOMPARE(app.awaitRun().count(desk::Outcome::Succeeded), 1);
        QCOMPARE(bank.balance(2).text(), "50.00");

        app.click("history");
        QCOMPARE(app.cell("instructionHistory", 0, "moved"), "40.00");
        app.see("<b>Rent</b>");
        app.find<QLineEdit>("reason").setText("The customer asked");
        app.click("Disable it");
        app.until([&] { return !app.hasDialog(); });
        QCOMPARE(bank.call("GET", "/standinginstructions/2")["status"]["value"].text(), "Disabled");
    }
};

REDRIVE_SUITE(InstructionsTest)

#include "InstructionsTest.moc"
