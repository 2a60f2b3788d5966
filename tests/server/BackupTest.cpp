#include "core/engine/store/Backup.h"
#include "core/domain/PrivateFiles.h"
#include "tests/support/core/Postgres.h"
#include "tests/support/desk/Redrivectl.h"
#include "tests/support/engine/BothStores.h"
#include "tests/support/engine/EngineProcess.h"

#include <QDir>
#include <thread>

namespace redrive::test {

class BackupTest : public QObject {
    Q_OBJECT

private slots:
    void aBackupTakenUnderLoadIsWholeAndKeepsItsKeys() {
        EngineProcess serve;
        serve.start();
        const QByteArray body = clientBody({2020, 1, 1});
        std::atomic<int> answered = 0;
        std::jthread sender([&, admin = serve.admin()](const std::stop_token& stop) {
            while (!stop.stop_requested() &&
                   admin.send("POST", "/clients", body, QString::number(answered)).status == 200)
                ++answered;
        });
        QTRY_VERIFY_WITH_TIMEOUT(answered > 10, 60'000);
        const int before = answered;
        const QTemporaryDir vault;
        const QString file = vault.filePath("monday's.db");
        QCOMPARE(serve.runVerb({"backup", file}).exit, 0);
        const int after = answered;
        QTRY_VERIFY_WITH_TIMEOUT(answered > after + 2, 60'000);
        sender = {};
        QCOMPARE(QDir(vault.path()).entryList(QDir::AllEntries | QDir::NoDotAndDotDot), QStringList{"monday's.db"});
        QVERIFY(!(QFile::permissions(file) & (QFile::ReadGroup | QFile::ReadOther)));
        QVERIFY_CONTAINS(serve.runVerb({"backup", file}).errors, "exists already");
        QVERIFY_CONTAINS(serve.runVerb({"restore-backup", file, "--replace"}).errors, "already running");

        // A killed engine leaves its write-ahead log, which must not reach the restored store.
        serve.kill();
        QVERIFY_CONTAINS(serve.runVerb({"restore-backup", file}).errors, "--replace");
        QVERIFY_CONTAINS(serve.runVerb({"restore-backup", file, "--replace"}).output, "/replaced-");
        serve.start();
        const auto count = [&](const char* list) {
            return serve.admin().send("GET", list).json()["totalFilteredRecords"].integer();
        };
        const qint64 kept = count("/clients?limit=1").value();
        QVERIFY(kept >= before && kept <= after + 1);
        QCOMPARE(count("/audits?paged=true&limit=1"), kept);
        QVERIFY(serve.admin().send("POST", "/clients", body, QString::number(kept - 1)).replayed);
        QVERIFY(!serve.admin().send("POST", "/clients", body, QString::number(kept)).replayed);
    }

    void aDeskReadsARestoredStoreAgain() {
        TestEngine engine;
        const QDate tomorrow = engine.businessDate().addDays(1);
        QVERIFY(engine.send("POST", "/clients", clientBody(tomorrow), "k").status >= 400);
        const QTemporaryDir vault;
        must(engine::backUpStore(engine.dataFolder(), vault.filePath("b")));
        engine.setBusinessDate(tomorrow);
        QCOMPARE(engine.send("POST", "/clients", clientBody(tomorrow), "k").status, 200);
        const Redrivectl desk(engine.baseUrl());
        const auto openCases = [&] { return desk.json({"list", "commands"}).children().size(); };
        QCOMPARE(openCases(), 0);

        engine.stop();
        must(engine::restoreStore(vault.filePath("b"), engine.dataFolder(), true, systemNow()));
        engine.start();
        // The new history is longer than the lost one, so only its epoch tells them apart.
        engine.openAccount(1);
        QCOMPARE(openCases(), 1);
    }

    void whatIsNoBackupChangesNothing() {
        TestEngine engine;
        engine.openAccount(1);
        const QTemporaryDir vault;
        const QString file = vault.filePath("b");
        must(engine::backUpStore(engine.dataFolder(), file));
        const QByteArray whole = must(readFile(file));
        engine.stop();
        for (const QByteArray& bytes : {QByteArray(), QByteArray("hello"), whole.first(whole.size() / 2),
                                        QByteArray(whole).replace(4096, 8192, QByteArray(8192, 'x'))}) {
            must(writePrivateFile(file, bytes));
            QVERIFY_CONTAINS(errorOf(engine::restoreStore(file, engine.dataFolder(), true, systemNow())),
                             "not a usable backup");
        }
        engine.start();
        QCOMPARE(engine.clientCount(), 1);
        QVERIFY_CONTAINS(errorOf(engine::backUpStore(vault.path(), vault.filePath("c"))), "There is no store");
        const TestEngine onServer({.postgres = true});
        QVERIFY_CONTAINS(errorOf(engine::backUpStore(onServer.dataFolder(), vault.filePath("c"))), "pg_dump");
    }
};

REDRIVE_SUITE(BackupTest)

} // namespace redrive::test

#include "BackupTest.moc"
