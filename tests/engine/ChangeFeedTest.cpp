#include "core/engine/access/Users.h"
#include "core/server/Server.h"
#include "tests/engine/Log.h"

namespace redrive::test {

class ChangeFeedTest : public QObject {
    Q_OBJECT

    static int statusAfter(const TestEngine& engine, const QString& cursor) {
        return engine.send("GET", "/recovery/commands/changes?after=" + cursor).status;
    }

private slots:
    void initTestCase_data() { onBothStores(); }

    void showsWhatTheAuditsHide() {
        const TestEngine engine = engineOnThisStore();
        engine.openAccount();
        const QByteArray body = " {\"note\" : \"é\\u00e9\",\r\n\t" + transactionBody(Today, "10.10").sliced(1);
        const Reply reply = engine.send("POST", accountPath(1, "withdrawal") + "&other=1", body, "k", "maker");
        const Json row = lastChange(engine);
        QCOMPARE(row["commandAsJson"].bytes(), body);
        QCOMPARE(row["result"].bytes(), reply.body);
        QStringList fields;
        for (const char* name : {"actionName", "status", "originalKey", "method", "path", "maker", "madeAt",
                                 "statusCode", "currency", "customer"})
            fields << row[name].text();
        QCOMPARE(fields.join('|'), "WITHDRAWAL|5|k|POST|/savingsaccounts/1/transactions?command=withdrawal|maker|"
                                   "1803988800000|403|USD|Ada Obi");
    }

    void pagesByCountAndBySize() {
        const TestEngine engine = engineOnThisStore();
        for (int sent = 0; sent < 4; ++sent)
            engine.send("POST", "/clients", JsonObject().add("big", QString(3 << 20, 'x')).text());
        const Json one = changes(engine, {}, 1);
        QCOMPARE(one["items"].children().size(), 1);
        QCOMPARE(one["remaining"].integer(), 3);
        const Json full = changes(engine);
        QCOMPARE(full["items"].children().size(), 3);
        QCOMPARE(full["more"].boolean(), true);
        const Json rest = changes(engine, full["cursor"].text());
        QCOMPARE(rest["items"].children().at(0)["id"].integer(), 4);
        QCOMPARE(rest["more"].boolean(), false);
        QCOMPARE(engine.send("GET", "/recovery/commands/changes?limit=10001").status, 400);
    }

    void missesNothingWhileOthersWrite() {
        const TestEngine engine = engineOnThisStore();
        engine.requireChecker("CREATE_CLIENT");
        // PostgreSQL can have a second engine, whose commits interleave with the first one's.
        const QTemporaryDir folder;
        std::unique_ptr<server::Server> second;
        if (onPostgres()) {
            QFile::copy(engine.dataFolder() + "/database.url", folder.filePath("database.url"));
            second = must(server::Server::start(must(engine::Engine::open({folder.path()})), {}));
        }
        constexpr int Senders = 4;
        constexpr int Each = 25;
        std::atomic<int> running = Senders;
        std::vector<std::jthread> senders(Senders);
        for (int index = 0; auto& sender : senders)
            sender = std::jthread([&, url = second && ++index % 2 ? second->baseUrl() : engine.baseUrl()] {
                for (int sent = 0; sent < Each; ++sent) {
                    const Reply held = Caller{url, "maker"}.send("POST", "/clients", clientBody(Today));
                    (void)Caller{url}.send("POST",
                                           "/makercheckers/" + held.json()["commandId"].text() + "?command=approve");
                }
                --running;
            });
        QHash<qint64, qint64> statuses;
        QString cursor;
        for (bool last = false; !last;) {
            last = running == 0;
            const Json page = changes(engine, cursor);
            for (const Json& row : page["items"].children())
                statuses.insert(*row["id"].integer(), *row["status"].integer());
            cursor = page["cursor"].text();
        }
        QCOMPARE(statuses.values(), QList<qint64>(2 + Senders * Each, 1));
    }

    void aCursorOutlivesARestartButNotARestore() {
        TestEngine engine = engineOnThisStore();
        engine.call("POST", "/clients", clientBody(Today));
        const QString atBackup = changes(engine)["cursor"].text();
        engine.call("POST", "/clients", clientBody(Today));
        const QString afterBackup = changes(engine)["cursor"].text();
        engine.stop();
        engine.start();
        const QString afterRestart = changes(engine, afterBackup)["cursor"].text();

        // What restoring the backup leaves, followed by new history of the same length and more.
        engine.stop();
        engine.database()->run("DELETE FROM commands WHERE id > 1");
        engine.database()->run("DELETE FROM epochs WHERE id > 1");
        engine.start();
        engine.openAccount();
        QCOMPARE(statusAfter(engine, atBackup), 200);
        for (const QString& cursor : {afterBackup, afterRestart, QString("nonsense"), atBackup + "x"})
            QCOMPARE(statusAfter(engine, cursor), 410);
    }
};

REDRIVE_SUITE(ChangeFeedTest)

} // namespace redrive::test

#include "ChangeFeedTest.moc"
