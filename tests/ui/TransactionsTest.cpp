#include "tests/ui/TestWindow.h"
#include "ui/screens/transactions/StepDiagram.h"

#include <QMenu>

namespace redrive::test {

class TransactionsTest : public QObject {
    Q_OBJECT

    /// Pays into account 1 and takes from account 2, which is empty.
    static TestEngine engineWithAFlow() {
        return TestEngine(
            {.files = {{"redrive.toml",
                        "[[flow]]\nname = 'move'\n"
                        "[[flow.step]]\nname = 'pay'\nledger = 'DEPOSIT_SAVINGSACCOUNT'\ntarget = '1'\n"
                        "[[flow.step]]\nname = 'take'\nledger = 'WITHDRAWAL_SAVINGSACCOUNT'\ntarget = '2'\n"
                        "retry = { count = 2, interval = 5 }"}}});
    }

private slots:
    void aParkedTransactionIsRetriedFromItsDiagram() {
        const TestEngine engine = engineWithAFlow();
        engine.openAccount();
        engine.openAccount();
        const QByteArray body = transactionBody(engine.businessDate(), "25");
        QCOMPARE(engine.send("POST", "/recovery/flows/move/transactions?wait=60", body).status, 422);
        engine.call("POST", "/savingsaccounts/2/transactions?command=deposit", body);

        TestWindow window(engine.baseUrl());
        window.click("Show the transaction");
        auto& diagram = window.find<ui::StepDiagram>();
        window.until([&] { return diagram.accessibleDescription() == "pay: Done\ntake: Failed"; });

        QMenu* from = window.window().findChild<QMenu*>("retryFrom");
        emit from->aboutToShow();
        from->actions().first()->trigger();
        window.see("run again under their old keys");
        window.press(Qt::Key_Escape);

        window.click("retry");
        window.confirm("Retry 1 transaction");
        QCOMPARE(window.awaitRun().count(desk::Outcome::Succeeded), 1);
        window.until([&] { return diagram.accessibleDescription() == "pay: Done\ntake: Done"; });
        QCOMPARE(engine.balance(1).text() + ' ' + engine.balance(2).text(), "25.00 0.00");
    }

    void thePoliciesScreenSaysWhatEachStepDoes() {
        const TestEngine engine = engineWithAFlow();
        TestWindow window(engine.baseUrl());
        window.go("policies");
        window.see("retry 2 times, 5 s apart. Then wait for a person.");
        window.see("Up to 3 calls, with 10 s of waiting");
    }
};

REDRIVE_SUITE(TransactionsTest)

} // namespace redrive::test

#include "TransactionsTest.moc"
