#include "core/engine/store/Store.h"
#include "tests/support/core/Postgres.h"
#include "tests/support/desk/Redrivectl.h"
#include "tests/support/engine/BothStores.h"
#include "tests/support/engine/EngineProcess.h"
#include "tests/support/engine/Inbox.h"
#include "tests/support/engine/Target.h"

#include <QDirIterator>
#include <QRegularExpression>

namespace redrive::test {

class OperationsTest : public QObject {
    Q_OBJECT

    static QUrl database() { return onPostgres() ? newPostgresDatabase() : QUrl{}; }

private slots:
    void initTestCase_data() { onBothStores(); }

    void changesToUsersReachARunningEngine() {
        EngineProcess serve(database());
        serve.start();
        QCOMPARE(serve.runVerb({"user", "add", "ada", "--role", "maker"}, "old\n").exit, 0);
        Caller ada{serve.admin().baseUrl, "ada", "old"};
        QCOMPARE(ada.send("POST", "/clients", clientBody({2020, 1, 1})).status, 200);

        QCOMPARE(serve.runVerb({"user", "role", "ada", "--role", "viewer"}).exit, 0);
        QTRY_COMPARE_WITH_TIMEOUT(ada.send("POST", "/batches", "[]").status, 403, 60'000);
        QCOMPARE(serve.runVerb({"user", "list", "--json"}).output.remove(QRegularExpression("\\s")),
                 "[{\"name\":\"ada\",\"role\":\"viewer\"},{\"name\":\"admin\",\"role\":\"admin\"}]");

        QCOMPARE(serve.runVerb({"user", "password", "ada"}, "new\n").exit, 0);
        QTRY_COMPARE_WITH_TIMEOUT(ada.send("GET", "/clients").status, 401, 60'000);
        ada.password = "new";
        QCOMPARE(ada.send("GET", "/clients").status, 200);

        QCOMPARE(serve.runVerb({"user", "remove", "ada"}).exit, 0);
        QTRY_COMPARE_WITH_TIMEOUT(ada.send("GET", "/clients").status, 401, 60'000);
        QCOMPARE(serve.admin().send("GET", "/audits/1").json()["maker"].text(), "ada");
        QVERIFY_CONTAINS(serve.runVerb({"user", "add", "ada", "--role", "maker"}, "x\n").errors, "was removed");
        for (const char* name : {"ada", "system", "nobody"})
            QVERIFY_CONTAINS(serve.runVerb({"user", "password", name}, "x\n").errors, "There is no user");

        // A removed admin does not come back with the first password.
        QCOMPARE(serve.runVerb({"user", "remove", "admin"}).exit, 0);
        QCOMPARE(serve.runVerb({"user", "list", "--json"}).output.trimmed(), "[]");
    }

    void healthIsOpenAndMetricsNeedASignIn() {
        const InboxEngine engine(onPostgres());
        engine.deliver(DepositsHeader + QByteArray("1,5,2027-03-02,a\n1,x,2027-03-02,b\n99,5,2027-03-02,c\n"));
        QCOMPARE(engine.settledBalance(), "5.00");
        const Caller stranger = Caller{.baseUrl = engine.baseUrl(), .user = {}, .tenant = {}}.atRoot();
        QCOMPARE(stranger.send("GET", "/health").json()["status"].text(), "UP");
        QCOMPARE(stranger.send("GET", "/metrics").status, 401);

        const QString metrics =
            Caller{.baseUrl = engine.baseUrl(), .user = "viewer", .tenant = {}}.atRoot().send("GET", "/metrics").body;
        for (const char* line : {"http_answers_total{status=\"401\"} 1", "rejections_open 1", "commands_failed 1",
                                 "engines 1", "transactions_in_trouble{flow=\"deposits\",phase=\"parked\"} 1"})
            QVERIFY_CONTAINS(metrics, QString("\nredrive_%1\n").arg(line));
        const QRegularExpression legal(
            "\\A(# (HELP|TYPE) \\w+ .+|\\w+(\\{\\w+=\"[^\"]+\"(,\\w+=\"[^\"]+\")*\\})? [0-9.e-]+)\\z");
        for (const QString& line : metrics.trimmed().split('\n'))
            QVERIFY2(legal.match(line).hasMatch(), qPrintable(line));
    }

    void secretsAndPayloadsStayOutOfTheLogAndFilesArePrivate() {
        Target target(systemNow);
        target.answer("/", {{400, "{\"message\":\"canary-answer\"}"}});
        QUrl url = database();
        if (onPostgres())
            url.setPassword("canary-database");
        EngineProcess serve(url);
        qputenv("OPERATIONS_TEST_SECRET", "canary-secret");
        serve.configure("[[flow]]\nname = 'f'\n[[flow.step]]\nname = 'a'\nurl = '" + target.url() +
                        "/{to}?t={env:OPERATIONS_TEST_SECRET}'\n");
        serve.start();
        const Caller admin = serve.admin();
        QCOMPARE(admin.send("POST", "/recovery/flows/f/transactions?wait=60", "{\"to\":\"canary-payload\"}").status,
                 422);
        QCOMPARE((Caller{admin.baseUrl, "canary-name", "canary-password"}.send("GET", "/clients").status), 401);
        // The database's own error would quote the row.
        const auto store = must(engine::connectToStore({serve.dataFolder()}));
        store->execute("ALTER TABLE clients ADD COLUMN never INTEGER CHECK (display_name = 'Ada Obi')");
        const QByteArray client = clientBody({2020, 1, 1}).replace("Ada", "canary-client");
        QCOMPARE(admin.send("POST", "/clients", client).status, 500);

        const auto others = QFile::ReadGroup | QFile::WriteGroup | QFile::ReadOther | QFile::WriteOther;
        for (QDirIterator entries(serve.dataFolder() + "/..", QDir::AllEntries | QDir::NoDotAndDotDot,
                                  QDirIterator::Subdirectories);
             entries.hasNext();)
            QVERIFY2(!(entries.nextFileInfo().permissions() & others), qPrintable(entries.filePath()));
        QCOMPARE(serve.terminate(), 0);
        QVERIFY_CONTAINS(serve.log(), "CREATE_CLIENT failed");
        QVERIFY2(!serve.log().contains("canary"), qPrintable(serve.log()));
    }
};

class RedirectTest : public QObject {
    Q_OBJECT

private slots:
    void theConsoleCarriesItsPasswordNowhereElse() {
        const Target elsewhere(systemNow);
        Target server(systemNow);
        server.answer("/", {{307, "", "Location: " + elsewhere.url() + "/api/v1/authentication"}});
        QVERIFY_CONTAINS(Redrivectl(QUrl(server.url() + "/api/v1")).run({"status"}).errors, "redirects elsewhere");
        QCOMPARE(elsewhere.paths(), QStringList());
    }
};

REDRIVE_SUITE(OperationsTest)
REDRIVE_SUITE(RedirectTest)

} // namespace redrive::test

#include "OperationsTest.moc"
