#include "core/domain/PrivateFiles.h"
#include "core/engine/store/Store.h"
#include "core/sql/Transaction.h"
#include "tests/support/core/OwnPostgres.h"
#include "tests/support/core/Postgres.h"
#include "tests/support/engine/BothStores.h"
#include "tests/support/engine/EngineProcess.h"
#include "tests/support/engine/Inbox.h"
#include "tests/support/engine/Target.h"

#include <QDir>

#include <csignal>
#include <thread>

namespace redrive::test {

class EnginesTest : public QObject {
    Q_OBJECT

    static constexpr int PatienceMs = 60'000;

    /// Two real engines on one database.
    struct Pair {
        explicit Pair(const QUrl& url, const QByteArray& settings = {}) : first(url), second(url) {
            for (EngineProcess* engine : {&first, &second}) {
                engine->configure(settings);
                engine->start();
            }
            database = must(engine::connectToStore({first.dataFolder()}));
        }
        [[nodiscard]] qint64 count(const QString& rows) const {
            return database->integer("SELECT count(*) FROM " + rows).value();
        }

        EngineProcess first;
        EngineProcess second;
        std::unique_ptr<sql::Database> database;
    };

    static Reply addClient(const EngineProcess& engine, const QString& key) {
        return engine.admin().send("POST", "/clients", clientBody({2020, 1, 1}), key);
    }

    static int health(const EngineProcess& engine) { return engine.admin().atRoot().send("GET", "/health").status; }

    /// Its calls' leases are longer than any test waits.
    static QByteArray flowTo(const Target& target) {
        return "[[flow]]\nname = 'f'\n[[flow.step]]\nname = 'a'\ntimeout = 3600\nconcurrency = 3\nurl = '" +
               target.url() + "/a'\n";
    }

    static void startCalls(const EngineProcess& engine, int count) {
        for (int started = 0; started < count; ++started)
            QVERIFY(engine.admin().send("POST", "/recovery/flows/f/transactions", "{}").status < 300);
    }

    static Json settled(const EngineProcess& engine, int id) {
        return engine.admin().send("GET", QString("/recovery/transactions/%1?wait=60").arg(id)).json();
    }

private slots:
    void oneKeySentToTwoEnginesRunsOnceAndCursorsHoldOnBoth() {
        const QUrl url = newPostgresDatabase();
        EngineProcess first(url);
        first.start();
        QCOMPARE(addClient(first, "0").status, 200);
        const QString feed = "/recovery/commands/changes?after=" +
                             first.admin().send("GET", "/recovery/commands/changes").json()["cursor"].text();
        EngineProcess second(url);
        second.start();
        constexpr int Keys = 30;
        const auto sendAll = [](const Caller& admin) {
            QByteArrayList answers;
            for (int key = 1; key <= Keys; ++key)
                answers << admin.send("POST", "/clients", clientBody({2020, 1, 1}), QString::number(key)).body;
            return answers;
        };
        auto other = std::async(std::launch::async, sendAll, second.admin());
        const QByteArrayList answers = sendAll(first.admin());
        QCOMPARE(other.get(), answers);
        for (const EngineProcess* engine : {&first, &second})
            QCOMPARE(engine->admin().send("GET", feed).json()["items"].children().size(), Keys);
    }

    void anEngineThatStallsWithTheWriteTurnLosesItAndItsWorkRunsOnce() {
        const Pair team(newPostgresDatabase());
        const auto gatekeeper = must(engine::connectToStore({team.first.dataFolder()}));
        std::optional<sql::Transaction> gate(*gatekeeper);
        gatekeeper->execute("LOCK TABLE clients");
        auto stalled = std::async(std::launch::async, [&] { return addClient(team.first, "k"); });
        QTRY_COMPARE_WITH_TIMEOUT(team.count("pg_locks WHERE relation = 'clients'::regclass AND NOT granted"), 1,
                                  PatienceMs);
        team.first.signal(SIGSTOP);
        gate.reset();

        const Reply successor = addClient(team.second, "k");
        team.first.signal(SIGCONT);
        QCOMPARE(successor.status, 200);
        QVERIFY(!successor.replayed);
        const Reply woken = stalled.get();
        QVERIFY(woken.replayed);
        QCOMPARE(woken.body, successor.body);
        QCOMPARE(team.count("clients"), 1);
        QTRY_COMPARE_WITH_TIMEOUT(team.count("engines"), 2, PatienceMs);
    }

    void enginesShareAFlowAndMakeEachCallOnce() {
        Target target(systemNow);
        // Three calls that never end would fill an engine that worked alone.
        const Target::Response never{Target::Response::Never};
        target.answer("/a", {never, never, never, {200}});
        const Pair team(newPostgresDatabase(), flowTo(target));
        constexpr int Count = 60;
        startCalls(team.first, Count);
        QTRY_COMPARE_WITH_TIMEOUT(team.count("flow_transactions WHERE phase = 20"), Count - 3, PatienceMs);
        QCOMPARE(target.received().size(), Count);
    }

    void aKilledEnginesCallsAreRepeatedAtOnceUnderTheirKeys_data() {
        QTest::addColumn<bool>("bySurvivor");
        QTest::newRow("by a survivor on PostgreSQL") << true;
        QTest::newRow("by its restart on SQLite") << false;
    }

    void aKilledEnginesCallsAreRepeatedAtOnceUnderTheirKeys() {
        QFETCH(bool, bySurvivor);
        Target target(systemNow);
        target.answer("/a", {{Target::Response::Never}});
        const QUrl url = bySurvivor ? newPostgresDatabase() : QUrl();
        EngineProcess first(url);
        EngineProcess second(url);
        first.configure(flowTo(target));
        first.start();
        startCalls(first, 3);
        QTRY_COMPARE_WITH_TIMEOUT(target.received().size(), 3, PatienceMs);
        target.answer("/a", {{200}});
        if (bySurvivor) {
            // Neither an engine with the flow nor one without it touches the calls of one that lives.
            EngineProcess bare(url);
            bare.start();
            QVERIFY_CONTAINS(bare.log(), "one configuration");
            QCOMPARE(bare.admin().send("GET", "/recovery/transactions/1?wait=0.05").json()["phase"].text(), "calling");
            QCOMPARE(bare.terminate(), 0);
            second.configure(flowTo(target));
            second.start();
            startCalls(second, 1);
            QCOMPARE(settled(first, 4)["phase"].text(), "completed");
            QCOMPARE(target.keyPattern(), "abcd");
        }
        first.kill();
        if (!bySurvivor)
            first.start();
        for (const int id : {1, 2, 3})
            QCOMPARE(settled(bySurvivor ? second : first, id)["phase"].text(), "completed");
        QString keys = target.keyPattern().remove('d');
        std::ranges::sort(keys);
        QCOMPARE(keys, "aabbcc");
    }

    void aStalledEngineThatWakesDoesNotOverwriteItsSuccessor() {
        auto target = std::make_unique<Target>(systemNow);
        target->answer("/a", {{Target::Response::Never}, {200}});
        const QUrl url = newPostgresDatabase();
        EngineProcess first(url);
        EngineProcess second(url);
        first.configure(flowTo(*target));
        second.configure(flowTo(*target));
        first.start();
        startCalls(first, 1);
        QTRY_COMPARE_WITH_TIMEOUT(target->received().size(), 1, PatienceMs);
        first.signal(SIGSTOP);
        second.start();
        const Json done = settled(second, 1);
        QCOMPARE(done["phase"].text(), "completed");
        QCOMPARE(target->keyPattern(), "aa");

        // It wakes to a broken connection, which would fail the transaction if that were still its own.
        target.reset();
        first.signal(SIGCONT);
        QTRY_VERIFY_WITH_TIMEOUT(settled(first, 1).raw().contains("had moved on"), PatienceMs);
        QCOMPARE(settled(first, 1)["version"].integer(), done["version"].integer());
    }

    void anInboxPassesToTheSurvivorInMidFile() {
        const QTemporaryDir shared;
        Pair team(newPostgresDatabase(),
                  depositsConfiguration().replace("\"inbox\"", '"' + shared.path().toUtf8() + '"'));
        // A file is stored 8,192 records at a time, and the first engine waits at this row within its second batch.
        constexpr int Records = 9000;
        team.database->execute("CREATE FUNCTION pause() RETURNS trigger LANGUAGE plpgsql AS "
                               "'BEGIN PERFORM pg_advisory_xact_lock(7); RETURN NEW; END'");
        team.database->execute(
            "CREATE TRIGGER pause BEFORE INSERT ON rejections FOR EACH ROW EXECUTE FUNCTION pause()");
        // The records are only counted here, so nothing needs to run them.
        team.database->execute("CREATE FUNCTION rest() RETURNS trigger LANGUAGE plpgsql AS "
                               "'BEGIN NEW.due_at = NULL; RETURN NEW; END'");
        team.database->execute(
            "CREATE TRIGGER rest BEFORE INSERT ON flow_transactions FOR EACH ROW EXECUTE FUNCTION rest()");
        team.database->execute("SELECT pg_advisory_lock(7)");
        must(writePrivateFile(shared.filePath(".part"), DepositsHeader +
                                                            QByteArray("1,5,2020-01-01,a\n").repeated(Records) +
                                                            "1,x,2020-01-01,b\n"));
        QFile::rename(shared.filePath(".part"), shared.filePath("deposits.csv"));
        QTRY_COMPARE_WITH_TIMEOUT(team.count("pg_locks WHERE locktype = 'advisory' AND objid = 7 AND NOT granted"), 1,
                                  PatienceMs);
        QVERIFY(team.count("flow_transactions") > 0);
        team.first.kill();
        team.database->execute("SELECT pg_advisory_unlock(7)");

        QTRY_COMPARE_WITH_TIMEOUT(QDir(shared.filePath("archive")).entryList(QDir::Files).size(), 1, PatienceMs);
        QCOMPARE(team.count("flow_transactions"), Records);
        QTRY_COMPARE_WITH_TIMEOUT(team.count("rejections WHERE handler_due_at IS NULL"), 1, PatienceMs);
        QCOMPARE(team.count("intake_files"), 1);
        QVERIFY(QFile::exists(team.second.dataFolder() + "/rejmsgs"));
    }

    void aDatabaseCrashIsRiddenOut() {
        OwnPostgres postgres;
        const Target target(systemNow);
        const Pair team(postgres.url(), flowTo(target));
        QCOMPARE(addClient(team.first, "before").status, 200);
        const QString cursor = team.second.admin().send("GET", "/recovery/commands/changes").json()["cursor"].text();
        postgres.crash();
        for (const EngineProcess* engine : {&team.first, &team.second}) {
            QCOMPARE(addClient(*engine, "during").status, 503);
            QTRY_COMPARE_WITH_TIMEOUT(health(*engine), 503, PatienceMs);
        }
        postgres.start();
        for (const EngineProcess* engine : {&team.first, &team.second}) {
            QTRY_COMPARE_WITH_TIMEOUT(health(*engine), 200, PatienceMs);
            QVERIFY(addClient(*engine, "before").replayed);
            QCOMPARE(addClient(*engine, "during").status, 200);
            QCOMPARE(engine->admin()
                         .send("GET", "/recovery/commands/changes?after=" + cursor)
                         .json()["items"]
                         .children()
                         .size(),
                     1);
            startCalls(*engine, 1);
        }
        QCOMPARE(settled(team.second, 1)["phase"].text(), "completed");
        QCOMPARE(settled(team.first, 2)["phase"].text(), "completed");
        QCOMPARE(target.keyPattern(), "ab");
    }
};

REDRIVE_SUITE(EnginesTest)

} // namespace redrive::test

#include "EnginesTest.moc"
