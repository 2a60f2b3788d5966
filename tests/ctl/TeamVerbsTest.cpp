#include "tests/support/core/Suite.h"
#include "tests/support/desk/Failures.h"
#include "tests/support/desk/Redrivectl.h"
#include "tests/support/desk/Spreadsheets.h"

using namespace redrive;
using namespace redrive::test;

class TeamVerbsTest : public QObject {
    Q_OBJECT
private slots:
    void aShiftIsSurveyedSharedOutAndHandedOver() {
        const FailingBank bank;
        bank.failClients(5);
        const Redrivectl ctl(bank.baseUrl());
        QCOMPARE(ctl.json({"overview"})["needs"].children().at(0)["cases"].integer(), 5);
        const Json bar =
            ctl.json({"chart", "attempts", "--range", "7d"})["slots"].children().at(0)["bars"].children().at(0);
        QCOMPARE(ctl.json({"list", "commands", "--filter", bar["filter"].text()}).children().size(), 0);
        QVERIFY_CONTAINS(ctl.run({"chart", "failures"}).output, "Last 48 hours, UTC time");

        QCOMPARE(ctl.json({"assign", "commands", "--filter", "EXT-3", "--to", "Bo"})["changed"].integer(), 1);
        QCOMPARE(
            ctl.json({"views", "save", "commands", "Bo's", "--filter", "owner:Bo"}).children().at(0)["cases"].integer(),
            1);
        ctl.json({"note", "commands", "--cause", LateDateCode, "--text", "Wait for the date"});
        const Json handover = ctl.json({"handover", "--since", "1h", "--record"});
        QCOMPARE(handover["total"]["new"].integer(), 5);
        QCOMPARE(handover["notes"].children().at(0)["text"].text(), "Wait for the date");
        QCOMPARE(ctl.json({"handover"})["since"].text(), handover["until"].text());

        const QTemporaryDir folder;
        const QString path = folder.filePath("out.xlsx");
        QCOMPARE(ctl.json({"export", "commands", "--filter", "owner:none", "--output", path})["rows"].integer(), 4);
        QCOMPARE(readSheets(path)["Data"].size(), 5);
        QCOMPARE(ctl.json({"export", "journal", "--output", path})["rows"].integer(), 3);
        for (const QStringList& wrong : {QStringList{"export", "run", "7", "--output", path},
                                         {"export", "run", "--output", path},
                                         {"chart", "failures", "--range", "1y"},
                                         {"handover", "--since", "noon"},
                                         {"note", "commands"}})
            QVERIFY(ctl.json(wrong, 2)["error"].hasValue());
    }
};

REDRIVE_SUITE(TeamVerbsTest)
#include "TeamVerbsTest.moc"
