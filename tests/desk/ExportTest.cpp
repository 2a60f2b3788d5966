#include "core/desk/export/Export.h"
#include "core/desk/export/TableWriter.h"
#include "core/domain/PrivateFiles.h"
#include "tests/support/core/Suite.h"
#include "tests/support/desk/Failures.h"
#include "tests/support/desk/Spreadsheets.h"
#include "tests/support/desk/TestDesk.h"

using namespace redrive;
using namespace redrive::desk;
using namespace redrive::test;

class ExportTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

    QMap<QString, QList<QStringList>> writtenAndRead(const QString& format, const Cells& column,
                                                     int rowsInASheet = RowsInASheet) {
        const QString path = m_folder.filePath("table." + format);
        must(writePrivateFile(path, [&](QIODevice& file) {
            const auto writer =
                format == "csv" ? csvWriter(file, {"value"}) : xlsxWriter(file, {"value"}, rowsInASheet);
            for (const Cell& cell : column)
                writer->add({cell});
            return writer->finish();
        }));
        return readSheets(path);
    }

private slots:
    void textStaysText_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<bool>("guarded");
        QTest::newRow("scripts") << "Adéọlá محمد 客户 हिन्दी 🙂" << false;
        QTest::newRow("separators") << " a,b;=c\r\n\"d\" " << false;
        QTest::newRow("control characters") << "a\x01z\uFFFF" << false;
        QTest::newRow("the format's own escape") << "_x0041_ & _x005F_" << false;
        QTest::newRow("the format's own markup") << "<r><t>x</t></r>" << false;
        for (const char* formula : {"=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "\n=1"})
            QTest::addRow("formula %s", QByteArray(formula).toPercentEncoding().constData()) << formula << true;
    }
    void textStaysText() {
        QFETCH(QString, text);
        QFETCH(bool, guarded);
        QCOMPARE(writtenAndRead("xlsx", {text})["Data"].at(1).at(0), text);
        QCOMPARE(writtenAndRead("csv", {text})["Data"].at(1).at(0), (guarded ? "'" : "") + text);
    }

    void amountsStayExact() {
        for (const char* format : {"csv", "xlsx"})
            QCOMPARE(writtenAndRead(format, {must(Amount::parse("-1234567890123.123456"))})["Data"].at(1).at(0),
                     "-1234567890123.123456");
    }

    void aWorkbooksLimitsLoseNothing() {
        const QString text = 'a' + QString("🙂").repeated(40'000);
        const auto sheets = writtenAndRead("xlsx", {qint64(1), qint64(2), qint64(3), text}, 4);
        QCOMPARE(sheets["Data"].size(), 4);
        QVERIFY(sheets["Data 2"].at(1).at(0).endsWith("\"Long text\"]"));
        QString whole;
        for (const QStringList& part : sheets["Long text"].mid(1)) {
            QCOMPARE(part.first(3), (QStringList{"Data 2", "2", "value"}));
            whole += part.last();
        }
        QCOMPARE(whole, text);
    }

    void aViewARunAndTheJournalGoOutWhole() {
        const FailingBank bank;
        bank.failClients(600);
        bank.withdraw(bank.openAccount(), "1234567890.10", "w");
        const TestDesk desk(bank.baseUrl());
        const CaseRefs cases = desk.find();
        const Run run = desk.run(desk.plan(cases, Action::Dismiss));
        for (const QString& path : {m_folder.filePath("out.csv"), m_folder.filePath("out.xlsx")}) {
            QCOMPARE(must(exportCases(*desk, cases, path)), 601);
            const QList<QStringList> rows = readSheets(path)["Data"];
            QCOMPARE(rows.at(601).at(rows[0].indexOf("amount")), "1234567890.10");
            QCOMPARE(rows.at(600).last().toUtf8(), clientBody(bank.tomorrow, "EXT-600"));
            QVERIFY(!QFile::permissions(path).testAnyFlags(QFile::ReadGroup | QFile::ReadOther));
        }
        const QString path = m_folder.filePath("out.json");
        const auto written = [&] { return must(Json::parse(must(readFile(path)))).children(); };
        must(exportRun(*desk, run.id, path));
        QCOMPARE(written().at(600)["amount"].raw().toByteArray(), "\"1234567890.10\"");
        must(exportJournal(*desk, must(findEntries(*desk, "action:dismiss")), path));
        QCOMPARE(written().size(), 601);

        QVERIFY_CONTAINS(errorOf(exportCases(*desk, cases, m_folder.filePath("out.txt"))), ".csv, .xlsx or .json");
        QVERIFY_CONTAINS(errorOf(exportCases(*desk, cases, m_folder.filePath("no/out.csv"))), "Cannot write");
        desk->interrupt();
        QVERIFY(!exportCases(*desk, cases, path));
        QCOMPARE(written().at(0)["action"].text(), "dismiss");
    }
};

REDRIVE_SUITE(ExportTest)
#include "ExportTest.moc"
