#include "tests/support/desk/FaultyProxy.h"
#include "tests/support/desk/TestDesk.h"
#include "tests/ui/TestWindow.h"
#include "ui/widgets/CodeView.h"

#include <QDateEdit>
#include <QLineEdit>

using namespace redrive;
using namespace redrive::test;

/// An operator's tasks, from the first look to the journal.
class StoryTest : public QObject {
    Q_OBJECT
private slots:
    void clearsALateBusinessDate() {
        const FailingBank bank;
        const QDate today = bank.businessDate();
        bank.setBusinessDate(today.addDays(-1));
        const auto create = [&](int number) {
            const QString name = QString::number(number);
            return bank.send("POST", "/clients", clientBody(today, "EXT-" + name), "k-" + name, "maker").status;
        };
        for (int number = 0; number < 4000; ++number)
            QCOMPARE(create(number), 400);

        TestWindow app(bank.baseUrl());
        app.awaitCases(4000);
        QCOMPARE(app.find<ui::Table>("groups").model()->rowCount(), 1);
        QVERIFY_CONTAINS(app.cell("groups", 0, "title"), LateDateCode);
        QCOMPARE(app.cell("groups", 0, "outlook"), "Date still ahead");
        app.see("behind");
        app.press(Qt::Key_R);
        app.see("Nothing is ready");
        app.press(Qt::Key_Escape);

        app.click("Move the business date…");
        app.find<QDateEdit>().setDate(today);
        app.see("Unblocks 4,000 cases.");
        app.type("The night job was late");
        app.click("move");
        app.button("Retry 4,000 commands…");
        QCOMPARE(bank.businessDate(), today);

        // The sender retries some before the preview, and more while it is open.
        for (int number = 0; number < 88; ++number)
            QCOMPARE(create(number), 200);
        app.sync();
        app.click("Retry 4,000 commands…");
        app.see("Already done");
        app.see("Staging");
        for (int number = 3950; number < 4000; ++number)
            QCOMPARE(create(number), 200);
        app.confirm("Retry 3,912 commands");

        const desk::Run run = app.awaitRun();
        QCOMPARE(run.count(desk::Outcome::Failed) + run.count(desk::Outcome::Unknown), 0);
        QCOMPARE(bank.clientCount(), 4000);
        app.click("4,000 closed · hide");
        app.see("All clear");

        app.go("journal");
        app.press(Qt::Key_Slash);
        app.type("action:business-date outcome:succeeded");
        app.see("1 entry");
        QCOMPARE(app.cell("journal", 0, "reason"), "The night job was late");
    }

    void editsOneFieldAndRetries() {
        const FailingBank bank;
        const qint64 account = bank.openAccount(100);
        QCOMPARE(bank.withdraw(account, "250.10", "w-1").status, 403);
        FaultyProxy proxy(bank.baseUrl());
        TestWindow app(proxy.baseUrl());
        app.awaitCases(1);
        const auto marked = app.find<ui::CodeView>().extraSelections();
        QCOMPARE(marked.size(), 1);

        app.press(Qt::Key_E);
        auto& amount = app.find<QLineEdit>("field:transactionAmount");
        app.until([&] { return amount.hasSelectedText(); });
        app.type("lots");
        app.until([&] { return !app.find<QPushButton>("confirm").isEnabled(); });
        amount.selectAll();
        app.type("25.10");
        app.until([&] {
            return app.find<ui::CodeView>().toPlainText() == "− transactionAmount: 250.10\n+ transactionAmount: 25.10";
        });

        // Backing out of the preview loses no edit.
        app.click("confirm");
        app.see("Nothing is ready");
        app.press(Qt::Key_Escape);
        QCOMPARE(amount.text(), "25.10");
        app.click("confirm");
        app.click("decision");
        app.confirm("Retry 1 command");
        QCOMPARE(summaryOf(app.awaitRun()), "finished: 1 succeeded");
        QCOMPARE(bank.balance(account).text(), "74.90");
        QCOMPARE(proxy.commands().size(), 1);
        QCOMPARE(proxy.commands().first().body, transactionBody(bank.businessDate(), "25.10"));
    }

    void dismissesAndRestores() {
        const FailingBank bank;
        bank.failClients(3);
        TestWindow app(bank.baseUrl());
        app.awaitCases(3);
        app.press(Qt::Key_Space);
        app.press(Qt::Key_J);
        app.press(Qt::Key_Space);
        app.click("Dismiss 2…");
        app.confirm("Dismiss 2 commands");
        app.filter("state:dismissed", 2);
        app.click("Restore 2…");
        app.confirm("Restore 2 commands");
        app.until([&] {
            return app.session().runs().size() == 2 && app.session().status().open[desk::Queue::Commands] == 3;
        });
    }

    void offersARunThatClosingInterrupted() {
        const FailingBank bank;
        bank.failClients(40);
        bank.moveDate();
        const QTemporaryDir state;
        {
            TestWindow app(bank.baseUrl(), "operator", state.path());
            const TestDesk other(bank.baseUrl(), {.stateFolder = state.path()});
            app.session().start(std::make_shared<desk::Plan>(other.plan(other.find())),
                                {.reason = "slowly", .rate = 0.01}, this, [](const auto& /*run*/) {});
            app.until([&] { return bank.clientCount() > 0; });
            app.click("pause");
            app.click("resume");
            app.button("pause");
            app.window().close();
            app.see("can be resumed later");
            app.click("Leave");
        }
        TestWindow app(bank.baseUrl(), "operator", state.path());
        app.see("Interrupted");
        app.button("resume");
        app.click("cancelRun");
        const desk::Run run = app.awaitRun();
        QCOMPARE(run.state, desk::RunState::Cancelled);
        QVERIFY(run.count(desk::Outcome::NotSent) > 30);
        QCOMPARE(std::accumulate(run.outcomes.begin(), run.outcomes.end(), 0), 40);
    }

    void keepsItsDataWhileTheServerIsDown() {
        FailingBank bank;
        bank.failClients(3);
        TestWindow app(bank.baseUrl());
        app.awaitCases(3);
        bank.stop();
        app.press(Qt::Key_F5);
        app.see("Offline");
        QVERIFY(!app.find<QPushButton>("retry").isEnabled());
        QVERIFY_CONTAINS(app.find<QPushButton>("retry").toolTip(), "until the server answers");
        QCOMPARE(app.cell("commands", 0, "subject"), "EXT-3");
        bank.start();
        app.click("Try again now");
        app.button("Retry 3…");
    }
};

REDRIVE_SUITE(StoryTest)
#include "StoryTest.moc"
