#include "core/domain/PrivateFiles.h"
#include "tests/support/core/Postgres.h"
#include "tests/support/engine/BothStores.h"
#include "tests/support/engine/EngineProcess.h"

namespace redrive::test {

class ServeTest : public QObject {
    Q_OBJECT

    static QUrl database() { return onPostgres() ? newPostgresDatabase() : QUrl{}; }

private slots:
    void initTestCase_data() { onBothStores(); }

    void addsUsersWhileItRunsAndStopsOnASignal() {
        EngineProcess serve(database());
        serve.start();
        const Caller ada{serve.admin().baseUrl, "ada", "pass: wörd"};
        QCOMPARE(ada.send("GET", "/clients").status, 401);
        const QStringList add{"user", "add", "ada", "--role", "viewer"};
        QVERIFY_CONTAINS(serve.runVerb(add).errors, "The password is empty");
        const EngineProcess::Finished added = serve.runVerb(add, "pass: wörd\n");
        QCOMPARE(added.exit, 0);
        QCOMPARE(added.errors, "");
        QCOMPARE(ada.send("GET", "/clients").status, 200);
        QCOMPARE(ada.send("POST", "/clients").status, 403);
        QVERIFY_CONTAINS(serve.runVerb(add, "other\n").errors, "already a user named ada");
        QVERIFY_CONTAINS(serve.runVerb({"serve", "--listen", "127.0.0.1:0"}).errors,
                         "Another engine is already running");
        QVERIFY_CONTAINS(serve.runVerb(add + QStringList{"--database", newPostgresDatabase().toString()}, "x\n").errors,
                         "belongs to another store");
        QCOMPARE(serve.terminate(), 0);
    }

    void aVerbLeavesTheFlowsOfAStoppedEngineAsTheyAre() {
        const QTemporaryDir folder;
        const QStringList configured{"--config", folder.filePath("flows.toml")};
        must(writePrivateFile(configured.last(),
                              "[[flow]]\nname = 'pay'\n[[flow.step]]\nname = 'ask'\nreply = { timeout = 600 }\n"));
        EngineProcess serve(database());
        serve.start(configured);
        QCOMPARE(serve.admin().send("POST", "/recovery/flows/pay/transactions", "{}").status, 202);
        QCOMPARE(serve.terminate(), 0);
        QCOMPARE(serve.runVerb({"status"}).exit, 0);
        serve.start(configured);
        QTRY_COMPARE(serve.admin().send("GET", "/recovery/transactions/1").json()["phase"].text(), "waiting");
    }
};

class StoreVerbsTest : public QObject {
    Q_OBJECT

private slots:
    void theSamplesAdminPasswordIsShownOnce() {
        EngineProcess serve;
        const EngineProcess::Finished made = serve.runVerb({"sample", "--commands", "200"}, {}, {});
        QCOMPARE(made.exit, 0);
        QCOMPARE(serve.runVerb({"user", "add", "ada", "--role", "maker"}, "secret\n", {}).errors, "");
        serve.start();
        QCOMPARE(serve.admin().send("GET", "/recovery/info").status, 401);
        const Caller admin{serve.admin().baseUrl, "admin", made.errors.trimmed().section(' ', -1)};
        QCOMPARE(admin.send("GET", "/recovery/info").json()["sample"].boolean(), true);
    }

    void wrongUseIsNamed() {
        const EngineProcess store;
        const std::vector<std::pair<QStringList, QString>> cases{
            {{"serve", "--listen", "8080"}, "--listen takes an address and a port"},
            {{"serve", "--database", "mariadb://127.0.0.1/x"}, "looks like postgresql://"},
            {{"serve", "--database", "postgresql://[x"}, "looks like postgresql://"},
            {{"sample", "--commands", "5"}, "--commands takes a whole number"},
            {{"user", "add", "a:b", "--role", "maker"}, "no colon"},
        };
        for (const auto& [arguments, reason] : cases) {
            const EngineProcess::Finished finished = store.runVerb(arguments, "secret\n");
            QVERIFY_CONTAINS(finished.errors, reason);
            QCOMPARE(finished.exit, 2);
        }
    }
};

REDRIVE_SUITE(ServeTest)
REDRIVE_SUITE(StoreVerbsTest)

} // namespace redrive::test

#include "ServeTest.moc"
