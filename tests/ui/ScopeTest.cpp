#include "tests/support/desk/FaultyProxy.h"
#include "tests/support/desk/TestDesk.h"
#include "tests/ui/TestWindow.h"

#include <QCheckBox>
#include <QMenu>

using namespace redrive;
using namespace redrive::test;

/// An action reaches the cases that were shown, and no others.
class ScopeTest : public QObject {
    Q_OBJECT
private slots:
    void actsOnlyOnWhatTheFilterShows() {
        const FailingBank bank;
        bank.failClients(960, 1000);
        for (int number = 0; number < 40; ++number)
            bank.send("POST", "/clients", clientBody(bank.tomorrow, QString("WEB-%1").arg(number)),
                      QString("w-%1").arg(number));
        bank.moveDate();
        FaultyProxy proxy(bank.baseUrl());
        TestWindow app(proxy.baseUrl());
        app.awaitCases(1000);
        // A tick on a case that the filter then hides must not count.
        app.press(Qt::Key_End);
        app.press(Qt::Key_Space);
        app.button("Retry 1…");
        app.filter("WEB-", 40);
        app.button("Dismiss 40…");
        app.click("Retry 40…");
        app.confirm("Retry 40 commands");
        QCOMPARE(summaryOf(app.awaitRun()), "finished: 40 succeeded");
        QCOMPARE(proxy.commands().size(), 40);
        QVERIFY(
            std::ranges::all_of(proxy.commands(), [](const auto& command) { return command.key.startsWith("w-"); }));
        app.until([&] { return app.session().status().open[desk::Queue::Commands] == 960; });
    }

    void leavesOutWhatArrivedAfterTheReview() {
        const FailingBank bank;
        const QDate today = bank.businessDate();
        bank.failClients(100);
        bank.moveDate();
        TestWindow app(bank.baseUrl());
        app.click("Retry 100…");
        app.button("Retry 100 commands");
        bank.setBusinessDate(today);
        bank.failClients(25, 101);
        bank.moveDate();
        app.session().syncNow();
        app.until([&] { return app.session().status().open[desk::Queue::Commands] == 125; });
        app.confirm("Retry 100 commands");
        QCOMPARE(summaryOf(app.awaitRun()), "finished: 100 succeeded");
        QCOMPARE(bank.clientCount(), 100);

        // The rows changed where they stand.
        app.until([&] { return app.cell("commands", 0, "outlook") == "Resolved"; });
        QCOMPARE(app.cell("commands", 0, "subject"), "EXT-100");
        app.click("25 new · show");
        app.awaitCases(25);
    }

    void guardsEveryWayIn() {
        FailingBank bank;
        bank.failClients(5);
        TestWindow app(bank.baseUrl());
        for (int refresh = 0; refresh < 50; ++refresh)
            app.sync();
        bank.stop();
        app.press(Qt::Key_F5);
        app.see("Offline");
        bank.start();
        app.sync();

        const QList<QAction*> menu = app.window().findChild<QMenu*>("actions")->actions();
        const std::vector<std::function<void()>> ways{
            [&] { app.click("dismiss"); },
            [&] { (*std::ranges::find(menu, "dismiss", &QObject::objectName))->trigger(); },
            [&] { app.press(Qt::Key_D); },
            [&] {
                app.press(Qt::Key_K, Qt::ControlModifier);
                app.type("dismiss 5");
                app.press(Qt::Key_Return);
            }};
        QSet<QString> previews;
        for (const auto& way : ways) {
            way();
            app.button("Dismiss 5 commands");
            app.see("Ready");
            previews << app.text();
            app.press(Qt::Key_Return);
            app.see("Give a reason");
            app.type("changed my mind");
            app.press(Qt::Key_Escape);
            QVERIFY(!app.hasDialog());
        }
        QCOMPARE(previews.size(), 1);
        app.sync();
        QVERIFY(app.session().runs().empty());
        QCOMPARE(app.session().status().open[desk::Queue::Commands], 5);
    }

    void confirmsOnceOnADoubleClick() {
        const FailingBank bank;
        bank.failClients(2);
        bank.moveDate();
        TestWindow app(bank.baseUrl());
        app.click("Retry 2…");
        QAbstractButton& confirm = app.button("Retry 2 commands");
        app.type("twice");
        QTest::mouseClick(&confirm, Qt::LeftButton);
        QTest::mouseClick(&confirm, Qt::LeftButton);
        app.until([&] { return !app.hasDialog(); });
        app.sync();
        QCOMPARE(summaryOf(app.awaitRun(1)), "finished: 2 succeeded");
    }

    void offersLookAlikesOnlyOneByOne() {
        const FailingBank bank;
        const qint64 account = bank.openAccount(0);
        bank.listCode(ShortFundsCode);
        bank.withdraw(account, "10", "first");
        bank.withdraw(account, "10", "second");
        TestWindow app(bank.baseUrl());
        app.click("Retry 2…");
        app.see("tick them one by one");
        QVERIFY(!app.front().findChild<QCheckBox*>("decision"));
        app.click("view");
        QCOMPARE(app.cell("planned-commands", 0, "amount"), "USD 10.00");
        app.press(Qt::Key_Escape);
        app.press(Qt::Key_Escape);

        for (const Qt::Key key : {Qt::Key_Space, Qt::Key_J, Qt::Key_Space, Qt::Key_R})
            app.press(key);
        app.button("Retry 1 command");
        app.click("decision");
        app.button("Retry 2 commands");
        app.click("decision");
        app.button("Retry 1 command");
    }

    void actsOnNothingWhileTheFilterIsWrong() {
        const FailingBank bank;
        bank.failClients(3);
        TestWindow app(bank.baseUrl());
        app.awaitCases(3);
        app.press(Qt::Key_Slash);
        app.type("amount>lots");
        app.press(Qt::Key_Return);
        QVERIFY_CONTAINS(app.find<ui::Label>("filterError").text(), "lots");
        app.press(Qt::Key_D);
        QVERIFY(!app.hasDialog());
    }
};

REDRIVE_SUITE(ScopeTest)
#include "ScopeTest.moc"
