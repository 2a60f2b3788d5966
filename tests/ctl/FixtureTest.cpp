#include "core/domain/PrivateFiles.h"
#include "core/sql/Database.h"
#include "tests/support/core/Suite.h"
#include "tests/support/desk/Redrivectl.h"

#include <QDirIterator>

using namespace redrive;
using namespace redrive::test;

/// What earlier versions stored must open whole. See tests/fixtures/make.
class FixtureTest : public QObject {
    Q_OBJECT
private slots:
    void aStoredBankOpensWhole_data() {
        QTest::addColumn<QString>("archive");
        const QFileInfoList archives = QDir(REDRIVE_FIXTURES).entryInfoList({"*.tar.gz"});
        QVERIFY(!archives.isEmpty());
        for (const QFileInfo& archive : archives)
            QTest::newRow(qPrintable(archive.fileName())) << archive.filePath();
    }
    void aStoredBankOpensWhole() {
        QFETCH(QString, archive);
        const QTemporaryDir folder;
        QCOMPARE(QProcess::execute("tar", {"-xzf", archive, "-C", folder.path()}), 0);
        const QMap<QString, qint64> rowsBefore = rowsIn(folder.path());
        const Redrivectl ctl({});
        const auto ask = [&](const QStringList& words) {
            return ctl.json(words +
                            QStringList{"--data", folder.filePath("bank"), "--state", folder.filePath("state")});
        };
        const auto held = [&](const QString& name) {
            return must(Json::parse(must(readFile(folder.filePath("held/" + name + ".json")))));
        };

        for (const char* queue : {"commands", "approvals", "instructions", "transactions", "rejections"})
            keepsAll(held(queue), ask({"list", queue, "--filter", "state:any"}), {"id", "state", "amount", "owner"});
        keepsAll(held("journal"), ask({"journal"}),
                 {"at", "user", "action", "case", "reason", "before", "after", "outcome"});
        keepsAll(held("runs"), ask({"runs", "list"}), {"id", "state", "title", "reason", "outcome"});
        const QMap<QString, qint64> rowsAfter = rowsIn(folder.path());
        for (const auto& [table, rows] : rowsBefore.asKeyValueRange())
            QVERIFY2(rowsAfter.value(table) >= rows, qPrintable(table));

        const Json paused = held("runs").children().at(0);
        QCOMPARE(paused["state"].text(), "paused");
        QCOMPARE(ask({"runs", "resume", paused["id"].text()})["outcome"]["succeeded"].integer(),
                 paused["plan"]["ready"].integer());
        // Its first step is done and its second was refused, which only its stored progress says.
        const QStringList refused{"--filter",
                                  "cause:error.msg.savingsaccount.transaction.insufficient.account.balance"};
        const QString id = ask(QStringList{"list", "transactions"} + refused).children().at(0)["id"].text();
        QCOMPARE(
            ask({"retry", "transactions", "--id", id, "--yes", "--reason", "a test"})["outcome"]["succeeded"].integer(),
            1);
        QCOMPARE(
            ask({"list", "transactions", "--filter", "state:resolved id:" + id}).children().at(0)["attempts"].integer(),
            4);
    }

private:
    static void keepsAll(const Json& before, const Json& now, const QByteArrayList& fields) {
        const auto linesOf = [&](const Json& list) {
            QSet<QByteArray> lines;
            for (const Json& item : list.children()) {
                QByteArray line;
                for (const QByteArray& field : fields)
                    line += item[field].raw().toByteArray() + ' ';
                lines << line;
            }
            return lines;
        };
        QVERIFY(!before.children().empty());
        QCOMPARE((linesOf(before) - linesOf(now)).values(), QByteArrayList());
    }

    static QMap<QString, qint64> rowsIn(const QString& folder) {
        QMap<QString, qint64> rows;
        for (QDirIterator files(folder, {"engine.db", "desk.sqlite"}, QDir::Files, QDirIterator::Subdirectories);
             files.hasNext();) {
            const auto database = must(sql::Database::openFile(files.next()));
            for (sql::Rows tables = database->select("SELECT name FROM sqlite_schema WHERE type = 'table'");
                 tables.next();) {
                const QString table = tables.text();
                rows[files.fileName() + ' ' + table] = *database->integer("SELECT count(*) FROM " + table);
            }
        }
        return rows;
    }
};

REDRIVE_SUITE(FixtureTest)
#include "FixtureTest.moc"
