#include "tests/support/desk/Redrivectl.h"
#include "tests/support/engine/BothStores.h"
#include "tests/support/engine/Instructions.h"

namespace redrive::test {

class InstructionVerbsTest : public QObject {
    Q_OBJECT

private slots:
    void runsTheJobAndClearsWhatItLeft() {
        const TestEngine engine({.clock = TestClock().clock()});
        engine.openAccount(10);
        engine.openAccount();
        for (const char* amount : {"10", "20.5", "900"})
            addInstruction(engine, 1, 2, amount);
        const Redrivectl ctl(engine.baseUrl());
        const QStringList yes{"--yes", "--reason", "a test"};
        QCOMPARE(ctl.json({"instructions", "run", "--dry-run"}, 1)["plan"]["short"].integer(), 2);
        QCOMPARE(ctl.run({"instructions", "run"}).status, 2);
        QCOMPARE(ctl.json({"instructions", "runs"}).children().size(), 0);
        QCOMPARE(ctl.json(QStringList{"instructions", "run"} + yes, 1)["run"]["failedAmounts"]["USD"].text(), "920.50");
        QCOMPARE(ctl.json({"status"})["queues"]["instructions"].integer(), 2);
        QCOMPARE(ctl.json({"causes", "instructions"}).children().at(0)["cases"].integer(), 2);
        QCOMPARE(ctl.json({"show", "instructions", "2@2027-03-02"})["amount"].text(), "20.50");

        deposit(engine, 1, "21");
        QCOMPARE(ctl.json(QStringList{"retry", "instructions", "--all"} + yes, 1)["outcome"]["succeeded"].integer(), 1);
        QCOMPARE(ctl.json({"instructions", "history", "2"})["history"].children().size(), 2);
        QCOMPARE(ctl.json(QStringList{"instructions", "disable", "3"} + yes)["status"].text(), "disabled");
        QCOMPARE(ctl.json({"instructions", "forecast"})["shortAccounts"].children().at(0)["needed"].text(), "30.50");
        ctl.json(QStringList{"dismiss", "instructions", "--all"} + yes);
        QCOMPARE(ctl.json({"list", "instructions"}).children().size(), 0);
        QVERIFY_CONTAINS(ctl.run({"instructions", "history", "99"}).errors, "no standing instruction");
    }
};

REDRIVE_SUITE(InstructionVerbsTest)

} // namespace redrive::test

#include "InstructionVerbsTest.moc"
