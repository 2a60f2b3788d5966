#include "core/domain/JsonWriter.h"
#include "core/engine/store/Retired.h"

#include "tests/support/desk/Redrivectl.h"
#include "tests/support/engine/BothStores.h"
#include "tests/support/engine/Target.h"

namespace redrive::test {

class RetentionTest : public QObject {
    Q_OBJECT

    static constexpr std::chrono::days Kept{30};

    static void retain(const TestEngine& engine, const QString& what) {
        engine.call("PUT", "/configurations/name/" + what + "-retention-days", R"({"enabled":true,"value":30})");
    }

    /// Of the test's own keys.
    static QString retiredKeys(const TestEngine& engine) {
        QStringList keys;
        for (const Json& row : engine.call("GET", "/recovery/commands/changes")["items"].children()) {
            if (row["commandAsJson"].utf8().startsWith(engine::RetiredStart) && row["originalKey"].text().size() < 20)
                keys << row["originalKey"].text();
        }
        return keys.join(' ');
    }

    /// As a desk that has never seen the store judges them.
    static QStringList verdicts(const TestEngine& engine) {
        QStringList all;
        for (const Json& each : Redrivectl(engine.baseUrl()).json({"list", "commands"}).children())
            all << each["id"].text() + ' ' + each["outlook"].text();
        return all;
    }

private slots:
    void initTestCase_data() { onBothStores(); }

    void noCommandLosesItsKeyAndNoCaseItsVerdict() {
        TestClock clock;
        const TestEngine engine = engineOnThisStore(clock);
        engine.openAccount();
        engine.openAccount();
        const QDate today = TestClock::firstDay();
        const auto move = [&](int account, const QString& command, const QString& amount, const QString& key,
                              const QString& user = "admin") {
            clock.advance(std::chrono::seconds(1));
            return engine.send("POST", QString("/savingsaccounts/%1/transactions?command=%2").arg(account).arg(command),
                               transactionBody(today, amount), key, user);
        };
        const Reply plain = move(1, "deposit", "5", "plain");
        move(1, "withdrawal", "1", "before");
        QCOMPARE(move(1, "withdrawal", "50", "open").status, 403);
        move(1, "deposit", "100", "funds");
        QCOMPARE(move(1, "withdrawal", "50", "alike").status, 200);

        move(2, "withdrawal", "7", "mended");
        const QString failed = engine.call("GET", "/audits").children().at(0)["id"].text();
        move(2, "deposit", "100", "more");
        QCOMPARE(move(2, "withdrawal", "7", "rd-" + failed).status, 200);
        move(2, "withdrawal", "1", "after");

        const QByteArray early = clientBody(today.addDays(1));
        QCOMPARE(engine.send("POST", "/clients", early, "freed").status / 100, 4);
        engine.setBusinessDate(today.addDays(1));
        QCOMPARE(engine.send("POST", "/clients", early, "freed").status, 200);

        engine.requireChecker("DEPOSIT_SAVINGSACCOUNT");
        engine.call("POST", "/makercheckers/" + move(2, "deposit", "3", "checked", "maker").json()["commandId"].text() +
                                "?command=approve");
        move(2, "deposit", "4", "held", "maker");
        move(2, "deposit", "4", "behind");

        clock.advance(Kept);
        move(1, "deposit", "6", "young");
        const QStringList judged = verdicts(engine);
        QCOMPARE(judged.size(), 1);
        QVERIFY_CONTAINS(judged.first(), "May be done");
        QCOMPARE(retiredKeys(engine), "");
        retain(engine, "command");
        QTRY_COMPARE_WITH_TIMEOUT(retiredKeys(engine), "plain before funds more after", 60'000);
        QCOMPARE(verdicts(engine), judged);

        const Amount balance = engine.balance(1);
        const Reply again = move(1, "deposit", "5", "plain");
        QVERIFY(again.replayed);
        QCOMPARE(again.body, plain.body);
        QCOMPARE(move(1, "deposit", "6", "plain").status, 422);
        QCOMPARE(engine.balance(1), balance);
        QCOMPARE(engine.send("PUT", "/configurations/name/command-retention-days", R"({"value":0})").status, 400);
    }

    void onlyATransactionThatWasNeverACaseLosesItsPayload() {
        TestClock clock;
        Target target(clock.clock());
        target.answer("/bad", {{400}, {400}, {200}});
        const TestEngine engine({.postgres = onPostgres(),
                                 .clock = clock.clock(),
                                 .files = {{"redrive.toml", "[[flow]]\nname = 'f'\n[[flow.step]]\nname = 'a'\nurl = '" +
                                                                target.url() + "/{to}'"}}});
        const auto start = [&](const QString& to, const QString& key) {
            return engine.send("POST", "/recovery/flows/f/transactions?wait=60", JsonObject().add("to", to).text(),
                               key);
        };
        const auto read = [&](int id) { return engine.call("GET", QString("/recovery/transactions/%1").arg(id)); };
        QCOMPARE(start("good", "old").status, 200);
        QCOMPARE(start("bad", "open").status, 422);
        const Json mended = start("bad", "mended").json();
        engine.call("POST", "/recovery/transactions/3?command=retry",
                    JsonObject().add("reason", "a test").add("version", mended["version"].integer()).text());
        QTRY_COMPARE_WITH_TIMEOUT(read(3)["phase"].text(), "completed", 60'000);
        clock.advance(Kept + std::chrono::seconds(1));
        QCOMPARE(start("good", "young").status, 200);

        retain(engine, "transaction");
        QTRY_VERIFY_WITH_TIMEOUT(read(1)["payload"].utf8().startsWith(engine::RetiredStart), 60'000);
        QVERIFY(read(1)["history"].children().empty());
        for (const int id : {2, 3, 4})
            QVERIFY(read(id)["payload"].text().contains("to\":") && !read(id)["history"].children().empty());
        QCOMPARE(start("good", "old").json()["id"].integer(), 1);
        QCOMPARE(start("other", "old").code(), "error.msg.idempotency.key.reused");
        QCOMPARE(target.received("/good").size(), 2);
    }
};

REDRIVE_SUITE(RetentionTest)

} // namespace redrive::test

#include "RetentionTest.moc"
