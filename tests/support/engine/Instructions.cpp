#include "tests/support/engine/Instructions.h"

#include "tests/support/core/Suite.h"

#include <atomic>

namespace redrive::test {

QByteArray instructionBody(qint64 from, qint64 to, const QString& amount, QDate validFrom, const QString& members) {
    static std::atomic<int> made = 0;
    const QString body =
        R"("name":"Order %1","fromOfficeId":1,"fromClientId":%2,"fromAccountType":2,"fromAccountId":%2,)"
        R"("toOfficeId":1,"toClientId":%3,"toAccountType":2,"toAccountId":%3,"transferType":1,)"
        R"("priority":3,"status":1,"instructionType":1,"amount":%4,"validFrom":"%5",)"
        R"("recurrenceType":1,"recurrenceFrequency":0,"recurrenceInterval":1)";
    return datedBody(
        body.arg(QString::number(++made), QString::number(from), QString::number(to), amount, isoText(validFrom)) +
        (members.isEmpty() ? "" : ',' + members));
}

qint64 addInstruction(const TestEngine& engine, qint64 from, qint64 to, const QString& amount, const QString& members) {
    return engine
        .call("POST", "/standinginstructions",
              instructionBody(from, to, amount, engine.businessDate(), members))["resourceId"]
        .integer()
        .value();
}

void deposit(const TestEngine& engine, qint64 account, const QString& amount) {
    engine.call("POST", QString("/savingsaccounts/%1/transactions?command=deposit").arg(account),
                transactionBody(engine.businessDate(), amount));
}

void startInstructionJob(const Caller& caller) {
    if (const Reply reply = caller.send("POST", "/jobs/short-name/STI_EXEC?command=executeJob", "{}");
        reply.status != 202)
        must<void>(fail(ErrorCode::Refused, reply.body));
}

Json awaitInstructionJob(const Caller& caller) {
    Json run;
    const auto hasEnded = [&] {
        const std::vector<Json> runs = caller.send("GET", "/recovery/instructions/runs").json()["runs"].children();
        run = runs.empty() ? Json() : runs.front();
        return run["endedAt"].hasValue();
    };
    if (!QTest::qWaitFor(hasEnded, 120'000))
        must<void>(fail(ErrorCode::Unavailable, "The job did not end."));
    return run;
}

QString runInstructionJob(const TestEngine& engine) {
    startInstructionJob({engine.baseUrl()});
    const Json run = awaitInstructionJob({engine.baseUrl()});
    return QString("%1 paid, %2 failed, %3 missed").arg(run["paid"].text(), run["failed"].text(), run["missed"].text());
}

} // namespace redrive::test
