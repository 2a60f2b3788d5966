#include "tests/support/desk/TestDesk.h"
#include "tests/ui/TestWindow.h"

using namespace redrive;
using namespace redrive::test;

class ApprovalsTest : public QObject {
    Q_OBJECT

    static void submit(const FailingBank& bank, int count, int first = 1, const QString& maker = "maker") {
        const QDate today = bank.businessDate();
        for (int number = first; number < first + count; ++number) {
            const QString name = QString("EXT-%1").arg(number, 3, 10, QChar('0'));
            QCOMPARE(bank.send("POST", "/clients", clientBody(today, name), name, maker).status, 200);
        }
    }

private slots:
    void decidesTwoHundredByKeys() {
        const FailingBank bank;
        bank.requireChecker("CREATE_CLIENT");
        submit(bank, 1, 0, "operator");
        submit(bank, 200);
        TestWindow app(bank.baseUrl());
        app.go("approvals");
        app.awaitCases(201);
        QCOMPARE(app.cell("approvals", 0, "outlook"), "Your own");
        QVERIFY_CONTAINS(app.cell("approvals", 1, "command"), "EXT-001");
        QVERIFY_CONTAINS(app.cell("approvals", 1, "opened"), "maker");

        app.press(Qt::Key_A);
        app.press(Qt::Key_X);
        app.press(Qt::Key_U);
        for (int item = 1; item <= 200; ++item) {
            app.press(item % 40 == 0 ? Qt::Key_X : Qt::Key_A);
            if (item == 100)
                app.sync();
        }
        app.see("195 to approve · 5 to reject");
        QCOMPARE(bank.clientCount(), 0);

        // One is decided elsewhere while the review is open.
        app.press(Qt::Key_R);
        app.button("Approve 195 and reject 5");
        const TestDesk other(bank.baseUrl(), {.user = "operator2"});
        other.run(other.plan(other.find("EXT-017", desk::Queue::Approvals), desk::Action::Reject));
        app.confirm("Approve 195 and reject 5");
        QCOMPARE(app.awaitRun().count(desk::Outcome::Succeeded), 199);
        QCOMPARE(bank.clientCount(), 194);
        app.until([&] { return app.cell("runItems", 0, "subject") == "EXT-017"; });
        QVERIFY_CONTAINS(app.cell("runItems", 0, "note"), "no longer awaits approval");
        QVERIFY(app.cell("runItems", 0, "outcome") != app.cell("runItems", 1, "outcome"));

        auto& items = app.find<ui::Table>("runItems");
        items.setCursorRow(150);
        app.go("approvals");
        QCOMPARE(items.model()->rowCount(), 0);
        app.go("runs");
        app.until([&] { return items.cursorRow() == 150; });
    }

    void neverTakesAPositionForAnItem() {
        const FailingBank bank;
        bank.requireChecker("CREATE_CLIENT");
        submit(bank, 20);
        const TestDesk other(bank.baseUrl(), {.user = "operator2"});
        const auto rejectElsewhere = [&](const QString& name) {
            other.run(other.plan(other.find(name, desk::Queue::Approvals), desk::Action::Reject));
        };
        TestWindow app(bank.baseUrl());
        app.go("approvals");
        app.awaitCases(20);
        for (int step = 1; step < 17; ++step)
            app.press(Qt::Key_J);
        submit(bank, 5, 21);
        rejectElsewhere("EXT-003");
        app.sync();
        app.button("5 new · show");
        QCOMPARE(app.list().table().cursorRow(), 16);
        app.press(Qt::Key_A);
        // The mark stays with its item when the rows do move.
        app.click("5 new · show");
        app.awaitCases(24);
        app.press(Qt::Key_R);
        app.confirm("Approve 1 item");
        app.awaitRun();
        QCOMPARE(app.cell("runItems", 0, "subject"), "EXT-017");
        QCOMPARE(bank.clientCount(), 1);

        app.go("approvals");
        app.see("Create client · EXT-018");
        rejectElsewhere("EXT-018");
        app.sync();
        app.press(Qt::Key_A);
        app.press(Qt::Key_R);
        app.see("Nothing is ready");
        QCOMPARE(bank.clientCount(), 1);
    }

    void approvesOnlyWhatTheFilterShows() {
        const FailingBank bank;
        bank.requireChecker("CREATE_CLIENT");
        submit(bank, 30);
        TestWindow app(bank.baseUrl());
        app.go("approvals");
        app.filter("EXT-01", 10);
        app.click("Approve 10…");
        app.confirm("Approve 10 items");
        app.awaitRun();
        QCOMPARE(bank.clientCount(), 10);
    }

    void asksBeforeMarksAreLost() {
        const FailingBank bank;
        bank.requireChecker("CREATE_CLIENT");
        submit(bank, 2);
        TestWindow app(bank.baseUrl());
        app.go("approvals");
        app.awaitCases(2);
        app.press(Qt::Key_A);
        app.window().close();
        app.see("have not been sent");
        app.press(Qt::Key_Escape);
        QVERIFY(app.window().isVisible());
    }
};

REDRIVE_SUITE(ApprovalsTest)
#include "ApprovalsTest.moc"
