#include "tests/support/core/Suite.h"
#include "tests/support/desk/Failures.h"
#include "tests/support/desk/Redrivectl.h"

#include <csignal>

using namespace redrive;
using namespace redrive::test;

class VerbsTest : public QObject {
    Q_OBJECT

    const QStringList m_yes{"--yes", "--reason", "the date was late"};

private slots:
    void clearsALateNight() {
        const FailingBank bank;
        bank.failClients(50);
        const Redrivectl ctl(bank.baseUrl());
        QCOMPARE(ctl.json({"status"})["queues"]["commands"].integer(), 50);
        const Json cause = ctl.json({"causes", "commands"}).children().at(0);
        QCOMPARE(cause["cause"].text() + ' ' + cause["cases"].text(), QString(LateDateCode) + " 50");
        QCOMPARE(ctl.json({"retry", "commands", "--all", "--dry-run"}, 1)["plan"]["blocked"].integer(), 50);

        const QString date = isoText(bank.tomorrow);
        QCOMPARE(ctl.json(QStringList{"business-date", "set", date} + m_yes)["businessDate"].text(), date);
        const Json preview = ctl.json({"retry", "commands", "--all", "--dry-run"});
        QCOMPARE(preview["plan"]["ready"].integer(), 50);
        QVERIFY(!preview["run"].hasValue() && !preview["outcome"].hasValue());
        QCOMPARE(bank.clientCount(), 0);

        bank.createClient(7);
        const Json result = ctl.json(QStringList{"retry", "commands", "--all"} + m_yes);
        QCOMPARE(result["outcome"].raw().toByteArray(),
                 R"({"succeeded":49,"failed":0,"awaitingApproval":0,"unknown":0,"notSent":0})");
        QCOMPARE(bank.clientCount(), 50);
        QCOMPARE(ctl.json({"list", "commands"}).children().size(), 0);
        QCOMPARE(ctl.json({"list", "commands", "--filter", "state:resolved"}).children().size(), 50);
        QCOMPARE(ctl.json({"journal", "--filter", "action:retry late"}).children().size(), 49);
        QCOMPARE(ctl.json({"runs", "list"}).children().at(0)["state"].text(), "finished");
        QCOMPARE(ctl.json(QStringList{"retry", "commands", "--all"} + m_yes)["cases"].children().size(), 0);
    }

    void showsEditsDismissesAndRestores() {
        const FailingBank bank;
        const qint64 account = bank.openAccount(50);
        bank.withdraw(account, "100.5", "w");
        const Redrivectl ctl(bank.baseUrl());
        const Json listed = ctl.json({"list", "commands"}).children().at(0);
        QCOMPARE(listed["amount"].raw().toByteArray(), "\"100.50\"");
        const QString id = listed["id"].text();
        QCOMPARE(ctl.json({"show", "commands", id})["payload"].bytes(), transactionBody(bank.businessDate(), "100.5"));
        QVERIFY_CONTAINS(ctl.run({"show", "commands", id}).output, "100.5,   ← at fault");

        ctl.json(QStringList{"dismiss", "commands", "--id", id} + m_yes);
        QCOMPARE(ctl.json({"status"})["queues"]["commands"].integer(), 0);
        ctl.json(QStringList{"restore", "commands", "--all"} + m_yes);
        const QStringList retry = QStringList{"retry", "commands", "--id", id, "--set", "transactionAmount=20"} + m_yes;
        QCOMPARE(ctl.json(retry, 1)["cases"].children().at(0)["verdict"].text(), "needs-decision");
        ctl.json(retry + QStringList{"--new-key"});
        QCOMPARE(bank.balance(account).text(), "30.00");
    }

    void editsTheCodes() {
        const FailingBank bank;
        const Redrivectl ctl(bank.baseUrl());
        QCOMPARE(ctl.json({"codes", "add", "a.b", "--dry-run"}).children().size(), 2);
        QCOMPARE(ctl.json(QStringList{"codes", "add", "a.b"} + m_yes).children().at(2).text(), "a.b");
        ctl.json(QStringList{"codes", "remove", LateDateCode} + m_yes);
        QCOMPARE(bank.createClient(1).status, 400);
        QVERIFY(bank.createClient(1).replayed);
    }

    void approvesAndRejects() {
        const FailingBank bank;
        bank.moveDate();
        bank.requireChecker("CREATE_CLIENT");
        for (int number = 1; number <= 3; ++number)
            bank.createClient(number);
        const Redrivectl ctl(bank.baseUrl());
        ctl.json(QStringList{"reject", "--filter", "EXT-2"} + m_yes);
        QCOMPARE(ctl.json(QStringList{"approve", "--all"} + m_yes)["outcome"]["succeeded"].integer(), 2);
        QCOMPARE(bank.clientCount(), 2);
    }

    void refusesWrongUse_data() {
        QTest::addColumn<QStringList>("arguments");
        QTest::addColumn<QString>("cause");
        const QStringList retry{"retry", "commands"};
        QTest::newRow("no selection") << retry + m_yes << "--id, --filter and --all";
        QTest::newRow("an empty filter") << retry + QStringList{"--filter", ""} + m_yes << "filter is empty";
        QTest::newRow("nobody to ask") << retry + QStringList{"--all"} << "no terminal";
        QTest::newRow("no reason") << retry + QStringList{"--all", "--yes"} << "reason";
        QTest::newRow("look-alikes in bulk")
            << retry + QStringList{"--all", "--even-if-alike"} + m_yes << "only with --id";
        QTest::newRow("an unknown case") << retry + QStringList{"--id", "999"} + m_yes << "no case";
        QTest::newRow("a wrong rate") << retry + QStringList{"--all", "--rate", "fast"} + m_yes << "--rate";
        QTest::newRow("a wrong date in an edit")
            << retry + QStringList{"--all", "--set", "activationDate=soon"} + m_yes << "not a date";
        QTest::newRow("an unknown queue") << QStringList{"list", "things"} << "commands";
        QTest::newRow("an unknown run") << QStringList{"runs", "resume", "9"} << "no run 9";
        QTest::newRow("a wrong date") << QStringList{"business-date", "set", "2027-02-30"} + m_yes << "not a date";
        QTest::newRow("a move back") << QStringList{"business-date", "set", "2020-01-01"} + m_yes << "--force";
    }
    void refusesWrongUse() {
        QFETCH(QStringList, arguments);
        QFETCH(QString, cause);
        const FailingBank bank;
        bank.failClients(1);
        bank.moveDate();
        const Redrivectl::Ended ended = Redrivectl(bank.baseUrl()).run(arguments);
        QVERIFY_CONTAINS(ended.errors, cause);
        QCOMPARE(ended.status, 2);
        QCOMPARE(bank.clientCount(), 0);
        QCOMPARE(bank.businessDate(), bank.tomorrow);
    }

    void namesAWrongPasswordAndAServerThatIsDown() {
        FailingBank bank;
        Redrivectl ctl(bank.baseUrl());
        ctl.environment.insert("REDRIVE_PASSWORD", "wrong");
        QVERIFY_CONTAINS(ctl.json({"status"}, 3)["error"].text(), "password");
        bank.stop();
        QVERIFY_CONTAINS(ctl.json({"status"}, 3)["error"].text(), "Cannot reach");
    }

    void resumesAfterASignal_data() {
        QTest::addColumn<int>("signal");
        QTest::addColumn<QString>("state");
        QTest::newRow("kill -9") << SIGKILL << "interrupted";
        QTest::newRow("Ctrl+C") << SIGINT << "paused";
    }
    void resumesAfterASignal() {
        QFETCH(int, signal);
        QFETCH(QString, state);
        const FailingBank bank;
        const qint64 account = bank.openAccount();
        for (int amount = 1; amount <= 200; ++amount)
            bank.deposit(account, QString::number(amount), {}, bank.tomorrow);
        bank.moveDate();
        const Redrivectl ctl(bank.baseUrl());
        const auto process = ctl.start(QStringList{"retry", "commands", "--all", "--new-key", "--rate", "50"} + m_yes);
        QTRY_VERIFY_WITH_TIMEOUT(bank.balance(account) > must(Amount::parse("100")), 60'000);
        kill(pid_t(process->processId()), signal);
        QVERIFY(process->waitForFinished());

        const Json run = ctl.json({"runs", "list"}).children().at(0);
        QCOMPARE(run["state"].text(), state);
        QCOMPARE(ctl.json({"runs", "resume", run["id"].text()})["outcome"]["succeeded"].integer(), 200);
        QCOMPARE(bank.balance(account).text(), "20100.00");
    }

    void cancelsARunOfAnotherProcess() {
        const FailingBank bank;
        bank.failClients(200);
        bank.moveDate();
        const Redrivectl ctl(bank.baseUrl());
        const auto process = ctl.start(QStringList{"retry", "commands", "--all", "--rate", "5"} + m_yes);
        QTRY_VERIFY_WITH_TIMEOUT(bank.clientCount() > 0, 60'000);
        const Json outcome = ctl.json({"runs", "cancel", "1"})["outcome"];
        QVERIFY(process->waitForFinished());
        QCOMPARE(outcome["succeeded"].integer(), bank.clientCount());
        QCOMPARE(outcome["notSent"].integer(), 200 - bank.clientCount());
        QVERIFY(bank.clientCount() < 200);
    }

    void worksOnTheEmbeddedEngine() {
        const QTemporaryDir folder;
        const Redrivectl ctl({});
        QCOMPARE(ctl.run({"sample", "--data", folder.filePath("bank"), "--commands", "8000"}).status, 0);
        const Json status = ctl.json({"status", "--data", folder.filePath("bank")});
        QCOMPARE(status["sample"].boolean(), true);
        QVERIFY(status["queues"]["commands"].integer() > 100);
    }
};

REDRIVE_SUITE(VerbsTest)
#include "VerbsTest.moc"
