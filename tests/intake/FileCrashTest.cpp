#include "core/domain/PrivateFiles.h"
#include "core/engine/store/Store.h"
#include "tests/support/core/Postgres.h"
#include "tests/support/engine/BothStores.h"
#include "tests/support/engine/EngineProcess.h"

#include <QDir>
#include <QTcpServer>

namespace redrive::test {

class FileCrashTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { onBothStores(); }

    void killingTheEngineInMidFileLosesAndDoublesNothing() {
        constexpr qint64 Rows = 60'000;
        constexpr qint64 BadEvery = 1000;
        const QUrl server = onPostgres() ? newPostgresDatabase() : QUrl();
        EngineProcess serve(server);
        // A target that never answers leaves the machine to the intake.
        QTcpServer target;
        QVERIFY(target.listen(QHostAddress::LocalHost));
        QVERIFY(QDir().mkpath(serve.dataFolder() + "/in"));
        must(writePrivateFile(serve.dataFolder() + "/redrive.toml",
                              "[[flow]]\nname = 'f'\n[[flow.step]]\nname = 's'\nurl = 'http://127.0.0.1:" +
                                  QByteArray::number(target.serverPort()) +
                                  "/'\n[flow.inbox]\nfolder = 'in'\npoll = 0.02\nsettle = 0\ncolumns = { amount = "
                                  "'decimal', memo = 'text' }\n"));
        QByteArray content = "amount,memo\n";
        for (qint64 row = 1; row <= Rows; ++row)
            content += QByteArray::number(row) + (row % BadEvery == 0 ? "x" : "") + ",\"two\nlines\"\n";
        must(writePrivateFile(serve.dataFolder() + "/in/big.csv", content));

        serve.start();
        const auto store = must(engine::connectToStore({serve.dataFolder(), server}));
        const auto number = [&](const char* query) { return store->integer(query).value_or(0); };
        const auto readTo = [&] { return number("SELECT read_to FROM intake_files"); };
        int killedInMidFile = 0;
        for (qint64 before = 100; killedInMidFile < 3 && before < content.size(); before = readTo()) {
            QVERIFY(QTest::qWaitFor([&] { return readTo() > before; }, 60'000));
            serve.kill();
            killedInMidFile += readTo() < content.size() ? 1 : 0;
            serve.start();
        }
        QVERIFY(killedInMidFile > 0);
        QTRY_COMPARE_WITH_TIMEOUT(QDir(serve.dataFolder() + "/in/archive").entryList(QDir::Files).size(), 1, 120'000);

        constexpr qint64 Bad = Rows / BadEvery;
        QCOMPARE(number("SELECT count(*) FROM flow_transactions"), Rows - Bad);
        QCOMPARE(number("SELECT count(DISTINCT payload) FROM flow_payloads"), Rows - Bad);
        QCOMPARE(number("SELECT count(*) FROM rejections"), Bad);
        QCOMPARE(number("SELECT max(line) FROM rejections"), 2 * Rows);
        const Json file = serve.admin().send("GET", "/recovery/intake/files/1").json();
        QCOMPARE(file["received"]["records"].integer(), Rows);
        QCOMPARE(file["accepted"]["amounts"][""].text(),
                 QString("%1.00").arg(Rows * (Rows + 1) / 2 - BadEvery * Bad * (Bad + 1) / 2));
    }
};

REDRIVE_SUITE(FileCrashTest)

} // namespace redrive::test

#include "FileCrashTest.moc"
