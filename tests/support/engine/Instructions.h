#pragma once

#include "tests/support/engine/TestEngine.h"

namespace redrive::test {

/// The body of a daily instruction of medium priority. A test account has the id of its client. `members` override
/// what is there.
[[nodiscard]] QByteArray instructionBody(qint64 from, qint64 to, const QString& amount, QDate validFrom,
                                         const QString& members = {});
/// Such an instruction, valid from the business date.
qint64 addInstruction(const TestEngine& engine, qint64 from, qint64 to, const QString& amount,
                      const QString& members = {});
void deposit(const TestEngine& engine, qint64 account, const QString& amount);

void startInstructionJob(const Caller& caller);
/// Waits for the newest run to end, and gives it.
Json awaitInstructionJob(const Caller& caller);
/// Runs the job to its end. "2 paid, 1 failed, 0 missed"
QString runInstructionJob(const TestEngine& engine);

} // namespace redrive::test
