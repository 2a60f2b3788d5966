#include "core/engine/instructions/Instruction.h"
#include "core/engine/store/Store.h"
#include "core/sql/Transaction.h"
#include "tests/support/core/Postgres.h"
#include "tests/support/core/Suite.h"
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
            addFundedAccount(database, today, Opening);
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
    void enginesShareARunBesideEachOthersCommands() {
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
