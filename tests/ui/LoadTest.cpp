#include "tests/support/desk/FaultyProxy.h"
#include "tests/ui/TestWindow.h"
#include "ui/models/CaseColumns.h"
#include "ui/widgets/CodeView.h"

#include <QHeaderView>

using namespace redrive;
using namespace redrive::test;

/// Long lists, huge payloads and slow answers.
class LoadTest : public QObject {
    Q_OBJECT
private slots:
    void readsOnlyThePagesInView() {
        const FailingBank bank;
        bank.failClients(1);
        TestWindow app(bank.baseUrl());
        app.awaitCases(1);
        static std::atomic<size_t> rowsRead;
        const auto counting = [](desk::Desk& desk, const desk::CaseRefs& refs) {
            rowsRead += refs.size();
            return desk::caseRows(desk, refs);
        };
        ui::LazyModel<desk::CaseRef, desk::CaseRow> model(
            app.session(), counting, ui::caseColumns(desk::Queue::Commands, app.session()), nullptr);
        ui::Table table(&model, "long", "A long list");
        table.resize(900, 600);
        table.show();
        model.setIds(desk::CaseRefs(100'000, app.list().cursorRef()));
        for (int row = 0; row <= 90'000; row += 1000) {
            table.setCursorRow(row);
            table.viewport()->repaint();
        }
        app.until([&] { return model.rowAt(90'000) != nullptr; });
        QVERIFY2(rowsRead <= 256, qPrintable(QString::number(rowsRead)));
    }

    void previewsPartOfAHugePayloadAndSendsItAll() {
        TestEngineOptions options;
        options.limits.bodyBytes = 40 << 20;
        const FailingBank bank(options);
        const QByteArray body = datedBody("\"note\":\"" + QString(30 << 20, 'x') + '"');
        QCOMPARE(bank.send("POST", "/clients", body, "huge").status, 400);
        FaultyProxy proxy(bank.baseUrl());
        proxy.setHandler([](const auto& /*command*/, const auto& /*forward*/) { return Reply{200, "{}"}; });
        TestWindow app(proxy.baseUrl());
        app.see("Partial preview");
        QVERIFY(app.find<ui::CodeView>().toPlainText().size() < 2000);
        app.click("retryOne");
        app.click("decision");
        app.confirm("Retry 1 command");
        app.until([&] { return !proxy.commands().isEmpty(); });
        QVERIFY(proxy.commands().first().body == body);
    }

    void neverLetsALateAnswerReplaceANewerOne() {
        const FailingBank bank;
        bank.failClients(12);
        TestWindow app(bank.baseUrl());
        app.awaitCases(12);
        QList<int> sizes;
        connect(&app.list().cases(), &QAbstractItemModel::modelReset, this,
                [&] { sizes << app.list().cases().size(); });
        {
            const SlowIndex slow(app.session());
            for (const char* filter : {"EXT-1", "EXT-7"}) {
                app.press(Qt::Key_Slash);
                app.type(filter);
                app.press(Qt::Key_Return);
            }
            // If polls piled up, these would take every thread, and the call after them would never start.
            for (int poll = 0; poll < 200; ++poll)
                app.press(Qt::Key_F5);
            const auto answered = std::make_shared<bool>();
            app.session().fetch(
                this, [](desk::Desk& /*desk*/) { return true; }, [answered](bool yes) { *answered = yes; });
            app.until([&] { return *answered; });
            QVERIFY(!app.find<QPushButton>("retry").isEnabled());
            QVERIFY_CONTAINS(app.find<ui::Label>("age").text(), "Updated");
        }
        app.awaitCases(1);
        QCOMPARE(app.cell("commands", 0, "subject"), "EXT-7");
        QCOMPARE(sizes, QList{1});
    }

    void sortsByAHeading() {
        const FailingBank bank;
        const qint64 account = bank.openAccount(0);
        for (const char* amount : {"100", "9", "20"})
            bank.withdraw(account, amount, amount);
        TestWindow app(bank.baseUrl());
        app.awaitCases(3);
        QHeaderView* header = app.list().table().horizontalHeader();
        const QPoint amount(header->sectionViewportPosition(app.list().cases().columnOf("amount")) + 30, 10);
        for (const char* first : {"USD 9.00", "USD 100.00"}) {
            QTest::mouseClick(header->viewport(), Qt::LeftButton, {}, amount);
            app.awaitCases(3);
            QCOMPARE(app.cell("commands", 0, "amount"), first);
        }
    }
};

REDRIVE_SUITE(LoadTest)
#include "LoadTest.moc"
