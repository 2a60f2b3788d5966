#include "core/engine/instructions/Instruction.h"
#include "core/sql/Transaction.h"
#include "tests/engine/Log.h"
#include "tests/support/engine/Instructions.h"

namespace redrive::test {

class InstructionTest : public QObject {
    Q_OBJECT

    static QDate nextRun(const TestEngine& engine, qint64 id = 1) {
        return dateFromAnswer(engine.call("GET", QString("/standinginstructions/%1").arg(id))["nextRunDate"]);
    }
    static void edit(const TestEngine& engine, const QString& members) {
        engine.call("PUT", "/standinginstructions/1?command=update", datedBody(members));
    }
    static QString validFrom(QDate date) { return QString(R"("validFrom":"%1")").arg(isoText(date)); }
    static Json retry(const TestEngine& engine, QDate due, const QString& amount) {
        return engine.call("POST", "/recovery/instructions/1/retries",
                           datedBody(QString(R"("dueDate":"%1","amount":%2)").arg(isoText(due), amount)));
    }
    /// "day of the month, moved, attempted, last word of the code"
    static QStringList history(const TestEngine& engine, const QString& query = {}) {
        QStringList rows;
        for (const Json& row : engine.call("GET", "/standinginstructionrunhistory?" + query)["pageItems"].children())
            rows << QString("%1 %2 %3 %4")
                        .arg(QString::number(dateFromAnswer(row["dueDate"]).day()), row["amount"].text(),
                             row["attemptedAmount"].text(), row["errorCode"].text().section('.', -1))
                        .trimmed();
        return rows;
    }

private slots:
    void initTestCase_data() { onBothStores(); }

    void paysEachDateOnceWhateverHappensToTheDate() {
        const TestEngine engine = engineOnThisStore();
        addInstruction(engine, engine.openAccount("9000000000000"), engine.openAccount(), "1234567890123.123456");
        QCOMPARE(runInstructionJob(engine), "1 paid, 0 failed, 0 missed");
        QCOMPARE(runInstructionJob(engine), "0 paid, 0 failed, 0 missed");
        engine.setBusinessDate(Tomorrow);
        QCOMPARE(runInstructionJob(engine), "1 paid, 0 failed, 0 missed");
        engine.setBusinessDate(Today);
        edit(engine, validFrom(Today.addDays(-5)));
        QCOMPARE(nextRun(engine), Today.addDays(2));
        // Even with its next date set back, the claims hold.
        engine.database()->run("UPDATE standing_instructions SET next_due = ?", Today.toJulianDay());
        QCOMPARE(runInstructionJob(engine), "0 paid, 0 failed, 0 missed");
        QCOMPARE(history(engine).at(0), "2 1234567890123.123456 1234567890123.123456");
        const Json instruction = engine.call("GET", "/standinginstructions/1?associations=transactions");
        QCOMPARE(instruction["transactions"]["totalFilteredRecords"].integer(), 2);
        QCOMPARE(engine.balance(*instruction["toAccount"]["id"].integer()).text(), "2469135780246.246912");
        QCOMPARE(engine.call("GET", "/jobs/short-name/STI_EXEC")["lastRunHistory"]["version"].integer(), 4);
    }

    void theUrgentOneGetsTheFundsAndASecondRunPaysTheRest() {
        for (const int chunk : {1, 2, 5000}) {
            const TestEngine engine = engineOnThisStore();
            engine.call("PUT", "/configurations/name/standing-instructions-chunk-size",
                        JsonObject().add("value", chunk).text());
            engine.call("PUT", "/configurations/name/standing-instructions-partition-size", R"({"value":1})");
            engine.openAccount(100);
            engine.openAccount();
            addInstruction(engine, 1, 2, "70", R"("priority":4)");
            addInstruction(engine, 1, 2, "60", R"("priority":1)");
            addInstruction(engine, 1, 2, "30", R"("priority":4)");
            QCOMPARE(runInstructionJob(engine), "2 paid, 1 failed, 0 missed");
            QCOMPARE(engine.balance(1).text(), "10.00");
            deposit(engine, 1, "60");
            QCOMPARE(runInstructionJob(engine), "1 paid, 0 failed, 0 missed");
            QCOMPARE(history(engine, "standingInstructionId=1"),
                     QStringList({"2 0.00 70.00 balance", "2 70.00 70.00"}));
            QCOMPARE(engine.balance(2).text(), "160.00");
        }
    }

    void aBusyAccountIsOnePartitionAndIsReadInOrderAcrossPages() {
        const TestEngine engine = engineOnThisStore();
        engine.call("PUT", "/configurations/name/standing-instructions-chunk-size", R"({"value":400})");
        engine.call("PUT", "/configurations/name/standing-instructions-partition-size", R"({"value":100})");
        for (const int balance : {1, 1500, 1, 0})
            engine.openAccount(balance);
        const auto database = engine.database();
        sql::Transaction transaction(*database);
        for (int number = 0; number < 2402; ++number)
            (void)engine::insertInstruction(*database, {.from = number < 2 ? 1 + 2 * number : 2,
                                                        .to = 4,
                                                        .priority = number % 2 ? Priority::Urgent : Priority::Low,
                                                        .nextDue = Today,
                                                        .recurrence = {.from = Today},
                                                        .amount = must(Amount::parse("1")),
                                                        .currency = "USD",
                                                        .name = QString::number(number)});
        transaction.commit();
        QCOMPARE(runInstructionJob(engine), "1502 paid, 900 failed, 0 missed");
        // All 1,200 urgent ones were paid, and then the first 300 of the rest.
        QCOMPARE(database->integer("SELECT count(*) FROM instruction_cases WHERE instruction_id % 2 = 1 AND "
                                   "instruction_id > 601"),
                 900);
    }

    void aDateThatPassedIsACaseThatOnlyARetryPays() {
        const TestEngine engine = engineOnThisStore();
        engine.openAccount(25);
        addInstruction(engine, 1, engine.openAccount(), "10");
        engine.setBusinessDate(Today.addDays(2));
        QCOMPARE(runInstructionJob(engine), "1 paid, 0 failed, 2 missed");
        QCOMPARE(runInstructionJob(engine), "0 paid, 0 failed, 0 missed");
        QCOMPARE(retry(engine, Today, "11")["failure"]["code"].text(), "error.msg.standinginstruction.amount.changed");
        QCOMPARE(retry(engine, Today, "10")["paid"].boolean(), true);
        QCOMPARE(retry(engine, Today, "10")["paidBefore"].boolean(), true);
        QVERIFY_CONTAINS(retry(engine, Tomorrow, "10")["failure"]["message"].text(), "holds USD 5.00");
        QCOMPARE(
            engine.send("POST", "/recovery/instructions/1/retries", datedBody(R"("dueDate":"2027-03-09","amount":10)"))
                .status,
            404);
        QCOMPARE(history(engine, "orderBy=dueDate"),
                 QStringList({"2 0.00 10.00 missed", "2 0.00 10.00 changed", "2 10.00 10.00", "3 0.00 10.00 missed",
                              "3 0.00 10.00 balance", "4 10.00 10.00"}));
        QCOMPARE(engine.balance(2).text(), "20.00");
        QCOMPARE(history(engine, "toDate=2027-03-04").size(), 0);
    }

    void aDateMistypedByYearsOpensAHundredCases() {
        const TestEngine engine = engineOnThisStore();
        engine.openAccount(25);
        addInstruction(engine, 1, engine.openAccount(), "10");
        engine.setBusinessDate(Today.addYears(900));
        QCOMPARE(runInstructionJob(engine), "1 paid, 0 failed, 100 missed");
        QVERIFY_CONTAINS(engine.send("GET", "/standinginstructionrunhistory").body,
                         "before 2 Mar 2927 were missed too");
    }

    void newTermsCountFromTheBusinessDate() {
        const TestEngine engine = engineOnThisStore();
        engine.openAccount(100);
        addInstruction(engine, 1, engine.openAccount(), "10",
                       R"("recurrenceFrequency":1,)" + validFrom(Today.addDays(-20)));
        QCOMPARE(nextRun(engine), Tomorrow);
        edit(engine, validFrom(Today.addDays(-70)));
        QCOMPARE(nextRun(engine), Today);
        edit(engine, validFrom(Today.addDays(4)));
        QCOMPARE(nextRun(engine), Today.addDays(4));
        QCOMPARE(history(engine), QStringList());

        engine.setBusinessDate(Today.addDays(5));
        edit(engine, R"("status":2,"amount":99)");
        QCOMPARE(history(engine), QStringList{"6 0.00 10.00 missed"});
        QCOMPARE(retry(engine, Today.addDays(4), "10")["failure"]["code"].text(),
                 "error.msg.standinginstruction.not.active");
        engine.setBusinessDate(Today.addDays(30));
        QCOMPARE(runInstructionJob(engine), "0 paid, 0 failed, 0 missed");
        edit(engine,
             R"("status":1,"recurrenceFrequency":2,"recurrenceOnMonthDay":"31 July","monthDayFormat":"dd MMMM")");
        QCOMPARE(nextRun(engine), QDate(2027, 4, 30));
        edit(engine, R"("validTill":"2027-04-30")");
        QCOMPARE(nextRun(engine), QDate());
        engine.call("PUT", "/standinginstructions/1?command=delete", "{}");
        QCOMPARE(engine.send("PUT", "/standinginstructions/1?command=update", R"({"status":1})").status, 403);
    }

    void refusesWhatItCouldNeverPay() {
        const TestEngine engine = engineOnThisStore();
        engine.openAccount();
        addInstruction(engine, 1, engine.openAccount(), "1", R"("name":"Rent")");
        for (const auto& [members, code] :
             {std::pair{R"("name":"Rent")", "duplicate.name"},
              {R"("amount":0)", "amount.not.greater.than.zero"},
              {R"("priority":5)", "priority.is.not.within.expected.range"},
              {R"("instructionType":2)", "instructionType.is.not.one.of"},
              {R"("recurrenceInterval":0)", "recurrenceInterval.not.greater.than.zero"},
              {R"("recurrenceFrequency":2)", "recurrenceOnMonthDay.cannot.be.blank"},
              {R"("recurrenceOnMonthDay":"30 February","monthDayFormat":"dd MMMM")", "invalid.month.day"},
              {R"("validTill":"2020-01-01")", "validTill.is.less.than.date"},
              {R"("toAccountId":1,"toClientId":1)", "same.as.source"},
              {R"("toAccountId":9)", "account.id.invalid"}})
            QVERIFY_CONTAINS(
                engine.send("POST", "/standinginstructions", instructionBody(1, 2, "1", Today, members)).code(), code);
        QCOMPARE(
            engine.call("GET", "/standinginstructions?clientId=1&fromAccountType=2")["totalFilteredRecords"].integer(),
            1);
        for (const char* body : {R"({"value":0})", R"({"value":17})"})
            QCOMPARE(engine.send("PUT", "/configurations/name/standing-instructions-workers", body).status, 400);
    }

    void aDatabaseFaultUndoesNoSibling() {
        const TestEngine engine = engineOnThisStore();
        engine.openAccount(100);
        engine.openAccount();
        for (const char* amount : {"10", "13", "20"})
            addInstruction(engine, 1, 2, amount);
        engine.database()->execute(onPostgres() ? "ALTER TABLE account_transfers ADD CHECK (amount <> '13.00')"
                                                : "CREATE TRIGGER unlucky BEFORE INSERT ON account_transfers WHEN "
                                                  "new.amount = '13.00' BEGIN SELECT RAISE(ABORT, 'unlucky'); END");
        QCOMPARE(runInstructionJob(engine), "2 paid, 1 failed, 0 missed");
        QCOMPARE(history(engine), QStringList({"2 10.00 10.00", "2 0.00 13.00 failure", "2 20.00 20.00"}));
        QCOMPARE(engine.balance(1).text(), "70.00");
    }

    void atMidnightItRunsAfterTheDateHasMoved() {
        TestClock clock;
        const TestEngine engine = engineOnThisStore(clock);
        engine.openAccount(100);
        addInstruction(engine, 1, engine.openAccount(), "10", validFrom(Tomorrow));
        for (const QString job : {"STI_EXEC", "BDT_INC1"})
            engine.call("PUT", "/jobs/short-name/" + job, R"({"active":true})");
        clock.advance(std::chrono::hours(12));
        QCOMPARE(awaitInstructionJob({engine.baseUrl()})["triggerType"].text(), "cron");
        QCOMPARE(history(engine), QStringList{"3 10.00 10.00"});
    }
};

REDRIVE_SUITE(InstructionTest)

} // namespace redrive::test

#include "InstructionTest.moc"
