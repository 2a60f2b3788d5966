#include "core/domain/PrivateFiles.h"
#include "tests/support/core/Suite.h"
#include "tests/support/engine/Inbox.h"
#include "tests/ui/TestWindow.h"
#include "ui/widgets/CodeView.h"
#include "ui/widgets/Table.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>

using namespace redrive;
using namespace redrive::test;

class RepairTest : public QObject {
    Q_OBJECT
private slots:
    void repairsManyAndOneAndResubmitsThem() {
        const InboxEngine engine;
        engine.deliver(QByteArray(DepositsHeader) +
                       "1,1.00,2027-03-01,good\n1,20.00,01/02/2027,a\n1,30.00,02/01/2027,b\n"
                       "1,4O0,2027-03-01,<b>c</b>\n1,,2027-03-01,left\n");
        TestWindow app(engine.baseUrl());
        app.go("rejections");
        app.click("Show all 4");
        app.click("Repair 4…");
        app.see("0 of 4 valid");
        QCOMPARE(app.cell("repair", 0, "cell:date"), "✕ 01/02/2027\nA date can be read in two ways");
        app.find<QComboBox>("fixForm").setFocus();
        app.press(Qt::Key_Down);
        app.see("2 of 4 valid");
        QCOMPARE(app.cell("repair", 0, "cell:date").section(QChar::LineFeed, 0, 0), "2027-02-01");

        auto& grid = app.find<ui::Table>("repair");
        const QPoint amount = grid.visualRect(grid.model()->index(2, 2)).center();
        QTest::mouseClick(grid.viewport(), Qt::LeftButton, {}, amount);
        QTest::mouseDClick(grid.viewport(), Qt::LeftButton, {}, amount);
        app.type("1,400");
        app.see("is ambiguous");
        app.type(".00");
        app.click("Save, and resubmit 3…");
        app.confirm("Resubmit 3 messages");
        QCOMPARE(app.awaitRun().count(desk::Outcome::Succeeded), 3);
        QCOMPARE(engine.settledBalance(), "1451.00");

        app.filter("id:3 state:any", 1);
        app.see("Case 3 · resolved");
        app.click("bytes");
        QVERIFY_CONTAINS(app.find<ui::CodeView>("bytes").toPlainText(), "31 2c 34 4f 30");
    }

    void returnsTheOpenRowsAndThenAsksForADecision() {
        const InboxEngine engine;
        TestWindow app(engine.baseUrl());
        app.go("files");
        app.see("No files yet");
        app.click("Inbound retries: 5…");
        app.find<QCheckBox>().click();
        app.find<QLineEdit>("reason").setFocus();
        app.confirm("Change the count");
        app.button("Inbound retries: unlimited…");

        engine.deliver(QByteArray(DepositsHeader) + "1,1.00,2027-03-01,good\n1,20.00,01/02/2027,a\n");
        app.sync();
        app.click("Return to the partner…");
        app.find<QLineEdit>("reason").setText("Their dates");
        app.click("Choose the file…");
        QFileDialog* chooser = nullptr;
        app.until([&] { return (chooser = app.window().findChild<QFileDialog*>()) != nullptr; });
        const QString path = engine.dataFolder() + "/back.csv";
        chooser->findChild<QLineEdit*>("fileNameEdit")->setText(path);
        static_cast<QDialog*>(chooser)->accept();
        app.until([&] { return !app.hasDialog() && app.cell("files", 0, "state") == "1 returned"; });
        QVERIFY_CONTAINS(QString::fromUtf8(must(readFile(path))), "01/02/2027");

        app.click("Show the rejected");
        app.click("Repair 1…");
        app.find<QComboBox>("fixForm").setCurrentIndex(1);
        app.click("Save, and resubmit 1…");
        app.see("may send them again");
        app.find<QCheckBox>("decision").click();
        app.confirm("Resubmit 1 message");
        QCOMPARE(app.awaitRun().count(desk::Outcome::Succeeded), 1);
        QCOMPARE(engine.settledBalance(), "21.00");
    }
};

REDRIVE_SUITE(RepairTest)

#include "RepairTest.moc"
