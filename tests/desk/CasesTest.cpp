#include "core/desk/Controls.h"
#include "core/desk/Detail.h"
#include "core/desk/Status.h"
#include "core/domain/PrivateFiles.h"
#include "tests/support/core/Suite.h"
#include "tests/support/desk/Failures.h"
#include "tests/support/desk/TestDesk.h"

#include <QDirIterator>

using namespace redrive;
using namespace redrive::desk;
using namespace redrive::test;

class CasesTest : public QObject {
    Q_OBJECT
private slots:
    void attemptsUnderOneKeyAreOneCase() {
        const FailingBank bank;
        const TestDesk desk(bank.baseUrl());
        bank.failClients(1);
        QCOMPARE(desk.rows().at(0).item.attempts, 1);
        bank.failClients(1);
        bank.moveDate();
        QCOMPARE(desk.rows().at(0).item.attempts, 2);

        const Detail detail = must(caseDetail(*desk, desk.find().at(0)));
        QCOMPARE(detail.timeline.size(), 3);
        QCOMPARE(detail.timeline[1].key, "k-1_RE2");
        QCOMPARE(detail.timeline[2].title, "Business date moved to " + dateText(bank.tomorrow));
        QCOMPARE(detail.requestLine, "POST /clients");
        QCOMPARE(detail.offendingLines.size(), 1);
        QVERIFY_CONTAINS(detail.preview.split('\n').at(detail.offendingLines[0]), "activationDate");

        QCOMPARE(bank.createClient(1).status, 200);
        QVERIFY(desk.rows().empty());
        QCOMPARE(desk.rows("state:resolved").at(0).item.attempts, 3);
        QCOMPARE(TestDesk(bank.baseUrl()).rows("state:resolved").at(0).item.id, detail.row.item.id);
    }

    void aSendersOwnSuffixIsAnotherCase() {
        const FailingBank bank;
        bank.failClients(1);
        bank.send("POST", "/clients", clientBody(bank.tomorrow, "OTHER"), "k-1_RE7");
        bank.moveDate();
        QCOMPARE(bank.send("POST", "/clients", clientBody(bank.tomorrow, "OTHER"), "k-1_RE7").status, 200);
        const auto open = TestDesk(bank.baseUrl()).rows();
        QCOMPARE(open.size(), 1);
        QCOMPARE(open[0].item.subject, "EXT-1");
    }

    void causesTotalEachCurrencyExactly() {
        const FailingBank bank;
        const qint64 account = bank.openAccount();
        bank.failClients(3);
        bank.withdraw(account, "1234567890123.10", "a");
        bank.withdraw(account, "0.20", "b");
        const TestDesk desk(bank.baseUrl());
        must(desk->sync());
        const std::vector<Group> groups = must(groupCases(*desk, Queue::Commands, {}));
        QCOMPARE(groups.size(), 2);
        QCOMPARE(groups[0].key, LateDateCode);
        QCOMPARE(groups[0].tally[Verdict::Blocked], 3);
        QCOMPARE(groups[0].lastDay.back(), 3);
        QCOMPARE(moneyText(groups[1].amounts), "USD 1,234,567,890,123.30");
        QCOMPARE(desk.find(groups[1].term).size(), 2);
        QCOMPARE(must(status(*desk)).open[Queue::Commands], 5);
    }

    void filters_data() {
        QTest::addColumn<QString>("filter");
        QTest::addColumn<int>("cases");
        QTest::newRow("nothing") << "" << 14;
        QTest::newRow("a word, in any case") << "ext-1" << 4;
        QTest::newRow("two words") << "ext-1 k-12" << 1;
        QTest::newRow("a phrase") << "\"insufficient balance\"" << 2;
        QTest::newRow("a wildcard is text") << "EXT%" << 0;
        QTest::newRow("alternatives") << "command:withdrawal command:\"Create client\"" << 14;
        QTest::newRow("an exact amount") << "amount:100.5" << 1;
        QTest::newRow("a range") << "amount>100 amount<=100.50" << 1;
        QTest::newRow("a maker") << "maker:nobody" << 0;
        QTest::newRow("an age") << "age<1h age>=0s" << 14;
        QTest::newRow("an outlook") << "outlook:needs-decision" << 2;
        QTest::newRow("a state") << "state:resolved" << 0;
        QTest::newRow("a day") << "opened>2020-01-01 opened<2999-01-01T00:00:00Z" << 14;
    }
    void filters() {
        QFETCH(QString, filter);
        QFETCH(int, cases);
        const FailingBank bank;
        const qint64 account = bank.openAccount();
        bank.failClients(12);
        bank.withdraw(account, "100", "a");
        bank.withdraw(account, "100.50", "b");
        QCOMPARE(TestDesk(bank.baseUrl()).find(filter).size(), cases);
    }

    void refusesFilters_data() {
        QTest::addColumn<QString>("filter");
        QTest::addColumn<QString>("cause");
        QTest::newRow("a misspelt term") << "cuase:x" << "not a filter term";
        QTest::newRow("an unknown state") << "state:closed" << "one of open";
        QTest::newRow("no value") << "cause: x" << "needs a value";
        QTest::newRow("spaces in a comparison") << "amount > 100" << "no spaces";
        QTest::newRow("an open quote") << "\"abc" << "not closed";
        QTest::newRow("empty quotes") << "\"\"" << "empty";
        QTest::newRow("an age with no unit") << "age>2" << "age>2h";
        QTest::newRow("a time with no zone") << "opened>2027-01-02T06:00:00" << "zone";
    }
    void refusesFilters() {
        QFETCH(QString, filter);
        QFETCH(QString, cause);
        QVERIFY_CONTAINS(errorOf(Filter::parse(filter)), cause);
    }

    void anyValueSurvivesAsATerm() {
        for (const QString value : {"plain", "two words", "say \"no\" twice", "\"", "a:b>c", "\"\" x"})
            QCOMPARE(must(splitTerms(termText("cause", value))).at(0).value, value);
    }

    void sortsNumbersInTextByValue() {
        const FailingBank bank;
        bank.failClients(1, 10);
        bank.failClients(1, 9);
        const TestDesk desk(bank.baseUrl());
        must(desk->sync());
        const CaseRefs refs = must(findCases(*desk, Queue::Commands, {}, {Column::Subject, false}));
        QCOMPARE(must(caseRows(*desk, refs)).at(0).item.subject, "EXT-9");
    }

    void aLargePayloadIsPreviewedInPartAndStillSearched() {
        const FailingBank bank;
        const QByteArray body = clientBody(bank.tomorrow, QString(300'000, 'x') + "needle");
        bank.send("POST", "/clients", body);
        const TestDesk desk(bank.baseUrl());
        const CaseRef ref = desk.find("needle").at(0);
        const Detail detail = must(caseDetail(*desk, ref));
        QVERIFY(detail.partial);
        QCOMPARE(detail.preview.size(), PreviewBytes);
        QCOMPARE(must(casePayload(*desk, ref)), body);
    }

    void noPasswordReachesTheStateFolder() {
        const FailingBank bank;
        bank.send("POST", "/clients", clientBody(bank.tomorrow).replace("{", "{\"newPassword\":\"hunter2\","));
        const TestDesk desk(bank.baseUrl());
        QCOMPARE(desk.outlooks(), QStringList{"Masked payload"});
        int files = 0;
        for (QDirIterator each(desk.stateFolder(), QDir::Files, QDirIterator::Subdirectories); each.hasNext();
             ++files) {
            const QFileInfo file = each.nextFileInfo();
            const QByteArray content = must(readFile(file.filePath()));
            QVERIFY2(!content.contains("hunter2") && !content.contains("secret"), qPrintable(file.fileName()));
            QCOMPARE(file.permissions() & (QFile::ReadGroup | QFile::ReadOther), QFile::Permissions{});
        }
        QVERIFY(files > 0);
    }

    void desksOnOneFolderSeeEachOthersWork() {
        const FailingBank bank;
        bank.failClients(3);
        const TestDesk first(bank.baseUrl());
        const TestDesk second(bank.baseUrl(), {.stateFolder = first.stateFolder()});
        QCOMPARE(second.find("EXT").size(), 3);
        first.run(first.plan({first.find().at(0)}, Action::Dismiss));
        bank.failClients(2, 4);
        QCOMPARE(first.find("EXT").size(), 4);
        QCOMPARE(second.find("EXT").size(), 4);
    }

    void opensWhileTheServerIsDown() {
        FailingBank bank;
        bank.failClients(2);
        const TestDesk online(bank.baseUrl());
        must(online->sync());
        bank.stop();
        DeskOptions options = online->options();
        QCOMPARE(Desk::open(options).error().code, ErrorCode::Unavailable);
        options.offlineFirst = true;
        const auto offline = must(Desk::open(options));
        QVERIFY_CONTAINS(errorOf(offline->sync()), "Cannot reach");
        QCOMPARE(must(status(*offline)).open[Queue::Commands], 2);
        bank.start();
        bank.failClients(1, 3);
        must(offline->sync());
        QCOMPARE(must(status(*offline)).open[Queue::Commands], 3);
    }

    void anIdleSyncChangesNothing() {
        const FailingBank bank;
        bank.failClients(1);
        const TestDesk desk(bank.baseUrl());
        must(desk->sync());
        const qint64 revision = must(status(*desk)).revision;
        must(desk->sync());
        QCOMPARE(must(status(*desk)).revision, revision);
    }

    void readingTheLogAgainKeepsTheDesksOwnMarks() {
        const FailingBank bank;
        bank.failClients(2);
        const TestDesk desk(bank.baseUrl());
        desk.run(desk.plan({desk.find().at(0)}, Action::Dismiss));
        must(sql::Database::openFile(desk->folder() + "/desk.sqlite"))
            ->run("UPDATE facts SET value = x'00' WHERE name = 'packing'");
        const TestDesk upgraded(bank.baseUrl(), {.stateFolder = desk.stateFolder()});
        QCOMPARE(upgraded.outlooks("state:any EXT"), (QStringList{"Dismissed", "Date still ahead"}));
        QCOMPARE(upgraded.journal("action:dismiss").size(), 1);
    }
};

REDRIVE_SUITE(CasesTest)
#include "CasesTest.moc"
