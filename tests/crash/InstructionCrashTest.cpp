#include "core/engine/instructions/Instruction.h"
#include "core/engine/store/Store.h"
#include "core/sql/Transaction.h"
#include "tests/support/core/Postgres.h"
#include "tests/support/engine/BothStores.h"
#include "tests/support/engine/EngineProcess.h"
#include "tests/support/engine/Instructions.h"

namespace redrive::test {

class InstructionCrashTest : public QObject {
    Q_OBJECT

    static constexpr int Accounts = 100;
    static constexpr int Orders = 2000;
    static constexpr int Opening = 1000;
    static constexpr int Unpayable = Orders / 20;

    /// The accounts pay each other, so that every chunk wants rows that others want too.
    static QDate fill(sql::Database& database, const Caller& admin) {
        const QDate today = dateFromAnswer(admin.send("GET", "/businessdate/BUSINESS_DATE").json()["date"]);
        (void)admin.send("POST", "/clients", clientBody(today));
        (void)admin.send("PUT", "/configurations/name/standing-instructions-chunk-size", R"({"value":5})");
        (void)admin.send("PUT", "/configurations/name/standing-instructions-partition-size", R"({"value":100})");
        sql::Transaction transaction(database);
        for (int account = 0; account < Accounts; ++account)
            database.run(
                "INSERT INTO savings_accounts (client_id, product_id, submitted_on, approved_on, activated_on, "
                "balance) VALUES (1, 1, ?, ?, ?, ?)",
                today, today, today, QString("%1.00").arg(Opening));
        for (int order = 0; order < Orders; ++order)
            (void)engine::insertInstruction(database, {.from = 1 + order % Accounts,
                                                       .to = 1 + (order + 1 + order / Accounts) % Accounts,
                                                       .nextDue = today,
                                                       .recurrence = {.from = today},
                                                       .amount = *Amount::parse(order % 20 ? "7" : "9999999"),
                                                       .currency = "USD",
                                                       .name = QString::number(order)});
        transaction.commit();
        return today;
    }

    static bool reaches(sql::Database& database, int handled) {
        return QTest::qWaitFor([&] { return database.integer("SELECT max(handled) FROM instruction_runs") >= handled; },
                               120'000);
    }

    static void checkBooks(sql::Database& database, const Json& run, int deposited) {
        QCOMPARE(run["paid"].integer(), Orders - Unpayable);
        QCOMPARE(run["failed"].integer(), Unpayable);
        QCOMPARE(database.integer("SELECT count(*) FROM instruction_history"), Orders);
        QCOMPARE(database.integer("SELECT count(*) FROM account_transfers"), Orders - Unpayable);
        QCOMPARE(database.integer("SELECT count(*) FROM job_runs"), 1);
        QCOMPARE(database.integer("SELECT sum(CAST(replace(balance, '.00', '') AS INTEGER)) FROM savings_accounts"),
                 Accounts * Opening + deposited);
    }

private slots:
    void initTestCase_data() { onBothStores(); }

    void aKilledEngineGoesOnWhereItWas() {
        EngineProcess serve(onPostgres() ? newPostgresDatabase() : QUrl{});
        serve.start();
        const auto database = must(engine::connectToStore({serve.dataFolder()}));
        fill(*database, serve.admin());
        startInstructionJob(serve.admin());
        for (const int handled : {100, 700, 1300}) {
            QVERIFY(reaches(*database, handled));
            serve.kill();
            serve.start();
        }
        checkBooks(*database, awaitInstructionJob(serve.admin()), 0);
    }

    void enginesShareARunBesideEachOthersCommands() {
        if (!onPostgres())
            QSKIP("One engine runs on an SQLite store.");
        const QUrl url = newPostgresDatabase();
        EngineProcess first(url);
        EngineProcess second(url);
        first.start();
        second.start();
        const auto database = must(engine::connectToStore({first.dataFolder()}));
        const QDate today = fill(*database, first.admin());
        // Every chunk waits for this row, until both engines have taken their partitions.
        std::optional<sql::Transaction> gate(*database);
        database->run("UPDATE counters SET value = 0 WHERE name = 'instruction change'");
        startInstructionJob(first.admin());
        QTRY_COMPARE_WITH_TIMEOUT(
            database->integer("SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND objsubid = 2 AND "
                              "database = (SELECT oid FROM pg_database WHERE datname = current_database())"),
            4, 60'000);
        gate.reset();

        int deposited = 0;
        for (; database->integer("SELECT max(handled) FROM instruction_runs") < Orders / 2; ++deposited) {
            const QString path =
                QString("/savingsaccounts/%1/transactions?command=deposit").arg(1 + deposited % Accounts);
            QCOMPARE(second.admin().send("POST", path, transactionBody(today, "1")).status, 200);
        }
        first.kill();
        checkBooks(*database, awaitInstructionJob(second.admin()), deposited);
    }
};

REDRIVE_SUITE(InstructionCrashTest)

} // namespace redrive::test

#include "InstructionCrashTest.moc"
