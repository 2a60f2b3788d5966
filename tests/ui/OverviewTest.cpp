#include "core/domain/PrivateFiles.h"
#include "tests/support/desk/Redrivectl.h"
#include "tests/support/desk/Spreadsheets.h"
#include "tests/ui/TestWindow.h"
#include "ui/widgets/ChartView.h"
#include "ui/widgets/Theme.h"

#include <QLineEdit>
#include <QMenu>
#include <QSignalSpy>

using namespace redrive;
using namespace redrive::test;
using namespace std::chrono_literals;

class OverviewTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

    QString saveAs(TestWindow& app, const QString& name) {
        app.find<QLineEdit>("fileNameEdit").setText(m_folder.filePath(name));
        app.press(Qt::Key_Return);
        app.until([&] { return QFile::exists(m_folder.filePath(name)); });
        return m_folder.filePath(name);
    }

private slots:
    void aBarOpensExactlyItsCases() {
        std::atomic<Instant> now = Instant(std::chrono::floor<std::chrono::hours>(systemNow()) - 9h + 10min);
        const FailingBank bank({.clock = [&] { return now.load(); }});
        const Instant badHour = now;
        bank.failClients(7);
        now = badHour + 6h;
        bank.failClients(2, 8);
        bank.moveDate();
        for (const int number : {1, 2, 3})
            bank.createClient(number);
        TestWindow app(bank.baseUrl());
        app.go("overview");
        auto& view = app.find<ui::ChartView>("failures");
        app.until([&] { return !view.chart().isEmpty(); });
        app.see("Last 7 days, UTC time");
        const int slot = *view.chart().buckets.find(badHour);

        constexpr int Recovered = 0;
        constexpr int StillOpen = 2;
        for (const auto& [series, tone, cases] :
             {std::tuple{StillOpen, desk::Tone::Bad, 4}, {Recovered, desk::Tone::Good, 3}}) {
            const QPoint middle = view.barRect(slot, series).center().toPoint();
            QCOMPARE(view.viewport()->grab().toImage().pixelColor(middle), ui::currentTheme()[tone].mark);
            QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, middle);
            app.awaitCases(cases);
            QCOMPARE(app.cell("commands", 0, "subject"), series == StillOpen ? "EXT-7" : "EXT-3");
            app.go("overview");
        }

        app.press(Qt::Key_C);
        app.press(Qt::Key_Left);
        QVERIFY_CONTAINS(view.accessibleDescription(), "Recovered: 3. Dismissed: 0. Still open: 4");
        app.press(Qt::Key_Return);
        app.awaitCases(7);
        QVERIFY(view.image().convertToFormat(QImage::Format_Indexed8).colorCount() > 2);
    }

    void whatNeedsYouLeadsToItsPreview() {
        const FailingBank bank;
        bank.failClients(5);
        bank.moveDate();
        TestWindow app(bank.baseUrl());
        app.go("overview");
        app.see("5 commands ready to retry");
        app.press(Qt::Key_J);
        app.press(Qt::Key_Return);
        app.confirm("Retry 5 commands");
        app.awaitRun();
        QCOMPARE(bank.clientCount(), 5);
        app.go("overview");
        app.see("5 of 5 retries");
        app.see("All clear");
    }

    void aShiftLeavesNotesOwnersAndFiles() {
        const FailingBank bank;
        bank.failClients(3);
        const QString state = m_folder.filePath("state");
        {
            TestWindow app(bank.baseUrl(), "operator", state);
            app.awaitCases(3);
            app.see("No owner");
            app.press(Qt::Key_N);
            app.type("Rang the <b>branch</b>");
            app.press(Qt::Key_Return);
            QCOMPARE(app.find<ui::Label>("noteText").text(), "Rang the <b>branch</b>");
            app.press(Qt::Key_O);
            app.click("confirm");
            app.see("Owner: operator");

            app.filter("owner:none", 2);
            app.press(Qt::Key_S, Qt::ControlModifier);
            app.find<QLineEdit>("viewName").setText("Spare");
            app.click("confirm");
            app.until([&] { return !app.hasDialog(); });
            app.press(Qt::Key_E, Qt::ControlModifier);
            QCOMPARE(readSheets(saveAs(app, "cases.csv"))["Data"].size(), 3);

            app.press(Qt::Key_H, Qt::ControlModifier);
            app.click("savePdf");
            QVERIFY(must(readFile(saveAs(app, "shift.pdf"))).startsWith("%PDF"));
            app.click("Record the handover");
            app.see("The handover is in the journal.");
        }
        bank.failClients(1, 4);
        TestWindow app(bank.baseUrl(), "operator", state);
        app.awaitCases(4);
        app.until([&] {
            return std::ranges::count(app.window().findChild<QMenu*>("views")->actions(), "Spare", &QAction::text) == 1;
        });
        app.press(Qt::Key_K, Qt::ControlModifier);
        app.type("views spare");
        app.press(Qt::Key_Return);
        app.awaitCases(3);
        app.go("overview");
        app.see("1 new since your last visit");
        app.click("openCases");
        app.awaitCases(1);
    }

    void aNewCauseAndALateDateAreAnnouncedOnce() {
        const FailingBank bank;
        const qint64 account = bank.openAccount();
        bank.failClients(1);
        TestWindow app(bank.baseUrl());
        const QSignalSpy alerts(&app.window(), &ui::MainWindow::alerted);
        app.sync();
        bank.failClients(1, 2);
        bank.withdraw(account, "5", "w-1");
        app.sync();
        app.until([&] { return alerts.size() == 1; });
        QCOMPARE(alerts[0][1].toString(), "Commands · Insufficient balance");
        bank.withdraw(account, "6", "w-2");
        bank.setBusinessDate(bank.businessDate().addDays(-2));
        app.sync();
        app.sync();
        QCOMPARE(alerts.size(), 2);
        QVERIFY_CONTAINS(alerts[1][0].toString(), "2 days behind");
    }

    void theTerminalGetsAPdfWithNoDisplay() {
        const FailingBank bank;
        bank.failClients(1);
        Redrivectl ctl(bank.baseUrl());
        for (const char* variable : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"})
            ctl.environment.remove(variable);
        ctl.json({"handover", "--output", m_folder.filePath("night.pdf")});
        QVERIFY(must(readFile(m_folder.filePath("night.pdf"))).startsWith("%PDF"));
        QVERIFY_CONTAINS(ctl.json({"handover", "--output", m_folder.filePath("no/night.pdf")}, 2)["error"].text(),
                         "Cannot write");
    }
};

REDRIVE_SUITE(OverviewTest)
#include "OverviewTest.moc"
