#include "core/desk/instructions/JobPlan.h"
#include "core/sql/Database.h"
#include "tests/support/desk/FaultyProxy.h"
#include "tests/support/desk/TestDesk.h"
#include "tests/support/engine/BothStores.h"
#include "tests/support/engine/Instructions.h"

namespace redrive::test {

using namespace desk;

class InstructionQueueTest : public QObject {
    Q_OBJECT

    static constexpr Queue Unpaid = Queue::Instructions;

    /// Account 1 holds nothing, and owes account 2 a low 30 and an urgent 50 for today.
    struct Bank : TestEngine {
        Bank() : TestEngine({.clock = TestClock().clock()}) {
            openAccount();
            openAccount();
            addInstruction(*this, 1, 2, "30", R"("priority":4,"name":"Savings")");
            addInstruction(*this, 1, 2, "50", R"("priority":1,"name":"Rent")");
            test::runInstructionJob(*this);
        }
    };

private slots:
    void thePlanGivesTheBalanceNowToTheUrgentOne() {
        const Bank bank;
        const TestDesk desk(bank.baseUrl());
        QCOMPARE(desk.outlooks({}, Unpaid), QStringList({"Still short", "Still short"}));
        const CaseRefs cases = desk.find({}, Unpaid);
        deposit(bank, 1, "60");
        const Plan plan = desk.plan(cases);
        QCOMPARE(plan.items.at(0).caseId, "2@2027-03-02");
        QCOMPARE(plan.items.at(0).reason, Reason::CanPay);
        QCOMPARE(plan.items.at(1).reason, Reason::StillShort);
        QCOMPARE(desk.run(plan).count(Outcome::Succeeded), 1);
        QCOMPARE(bank.balance(2).text(), "50.00");
        QCOMPARE(desk.rows({}, Unpaid).at(0).item.subject, "Savings");
        QCOMPARE(desk.find().size(), 0);
    }

    void aDateThatTheJobPaidMeanwhileIsAlreadyDone() {
        const Bank bank;
        const TestDesk desk(bank.baseUrl());
        deposit(bank, 1, "500");
        const CaseRefs cases = desk.find({}, Unpaid);
        const Plan early = desk.plan(cases);
        test::runInstructionJob(bank);
        QCOMPARE(desk.plan(cases).tally[Verdict::AlreadyDone], 2);
        QCOMPARE(desk.run(early).count(Outcome::NotSent), 2);
        QCOMPARE(bank.balance(2).text(), "80.00");
    }

    void fundsThatVanishAndALostAnswerAreToldTruly() {
        const Bank bank;
        FaultyProxy proxy(bank.baseUrl());
        const TestDesk desk(proxy.baseUrl());
        deposit(bank, 1, "80");
        proxy.setHandler(
            [&](const FaultyProxy::Command& command, const std::function<Reply()>& forward) -> std::optional<Reply> {
                if (command.path.contains("/2/")) {
                    forward();
                    return std::nullopt;
                }
                bank.send("POST", "/savingsaccounts/1/transactions?command=withdrawal",
                          transactionBody(TestClock::firstDay(), "1"));
                return forward();
            });
        const Run run = desk.run(desk.plan(desk.find({}, Unpaid)));
        QCOMPARE(summaryOf(run), "finished: 1 succeeded, 1 failed");
        QVERIFY_CONTAINS(desk.items(run).at(1).note, "holds USD 29.00");
        QCOMPARE(bank.balance(2).text(), "50.00");

        proxy.setHandler({});
        deposit(bank, 1, "1");
        QCOMPARE(summaryOf(desk.run(desk.plan(desk.find({}, Unpaid)))), "finished: 1 succeeded");
    }

    void aDisabledInstructionIsNeitherRetriedNorForecast() {
        const Bank bank;
        const TestDesk desk(bank.baseUrl());
        deposit(bank, 1, "60");
        must(desk->sync());
        Forecast forecast = must(forecastInstructions(*desk));
        QCOMPARE(forecast.summary(), "Due on 3 Mar 2027: 1 covered (USD 50.00), 1 short (USD 30.00).");
        QCOMPARE(forecast.shortAccounts.at(0).needed.text(), "80.00");

        must(switchInstruction(*desk, must(readInstruction(*desk, 2)), false, "moved house"));
        QCOMPARE(desk.outlooks({}, Unpaid), QStringList({"Disabled", "Ready"}));
        QCOMPARE(must(forecastInstructions(*desk)).summary(), "Due on 3 Mar 2027: 1 covered (USD 30.00).");
        QCOMPARE(desk.journal("action:disable-instruction").at(0).after, "Rent (instruction 2): Disabled");
        must(switchInstruction(*desk, must(readInstruction(*desk, 2)), true, "moved back"));
        QCOMPARE(desk.outlooks({}, Unpaid), QStringList({"Ready", "Ready"}));
    }

    void aPayeeThatIsNotActiveBlocksTheRetry() {
        const Bank bank;
        bank.database()->run("UPDATE savings_accounts SET activated_on = NULL WHERE id = 2");
        deposit(bank, 1, "500");
        QCOMPARE(TestDesk(bank.baseUrl()).outlooks({}, Unpaid), QStringList(2, "Account not active"));
    }

    void theJobRunsOnlyOnThePlanThatWasShown() {
        const Bank bank;
        const TestDesk desk(bank.baseUrl());
        bank.setBusinessDate(TestClock::firstDay().addDays(2));
        deposit(bank, 1, "55");
        must(desk->sync());
        const Forecast stale = must(planJobRun(*desk));
        QVERIFY_CONTAINS(stale.remarks.join(' '), "2 instructions passed without a run");
        bank.call("PUT", "/standinginstructions/2?command=update", R"({"amount":55})");
        QVERIFY_CONTAINS(errorOf(desk::runInstructionJob(*desk, stale, "late")), "has changed");

        const InstructionRun run = must(desk::runInstructionJob(*desk, must(planJobRun(*desk)), "late")).value();
        QCOMPARE(run.countsText(), "1 paid · 1 failed · 1 missed");
        QCOMPARE(moneyText(run.paidAmounts), "USD 55.00");
        QCOMPARE(desk.journal("action:run-instructions").at(0).outcome, "succeeded");
        QCOMPARE(desk.find("cause:error.msg.standinginstruction.due.date.missed", Unpaid).size(), 2);
        QCOMPARE(must(repeatFailures(*desk)).at(0).name, "Savings");
        QCOMPARE(must(jobActivity(*desk)).days.at(TestClock::firstDay()).failed, 2);
        QCOMPARE(must(readHistory(*desk, must(readInstruction(*desk, 2)))).at(0).moved.text(), "55.00");
    }

    void aStoreThatLostItsLastRunIsReadAgain() {
        const Bank bank;
        const TestDesk desk(bank.baseUrl());
        QCOMPARE(desk.find({}, Unpaid).size(), 2);
        const auto database = bank.database();
        database->run("DELETE FROM instruction_cases WHERE instruction_id = 1");
        database->run("DELETE FROM instruction_history WHERE instruction_id = 1");
        database->run("UPDATE counters SET value = 1 WHERE name = 'instruction change'");
        QCOMPARE(desk.find({}, Unpaid).size(), 1);
    }

    void fineractSkipsAMonthThatLacksTheDay() {
        const Recurrence rule{Recurrence::Unit::Months, 1, 31, 1, {2027, 1, 1}};
        QVERIFY(rule.fallsOn({2027, 2, 28}) && !isDueOnFineract(rule, {2027, 2, 28}));
        QVERIFY(isDueOnFineract(rule, {2027, 3, 31}));
        const Recurrence cutShort{Recurrence::Unit::Months, 1, 30, 1, {2027, 1, 31}};
        QVERIFY(isDueOnFineract(cutShort, {2027, 3, 28}) && !isDueOnFineract(cutShort, {2027, 3, 30}));
    }
};

REDRIVE_SUITE(InstructionQueueTest)

} // namespace redrive::test

#include "InstructionQueueTest.moc"
