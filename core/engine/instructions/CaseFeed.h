#pragma once

#include "core/engine/Answer.h"
#include "core/sql/Database.h"

namespace redrive::engine {

/// The due dates that failed or were missed and have changed after `cursor`: each as it is now, with its attempts.
/// The answer's `ledger` changes whenever a balance may have.
[[nodiscard]] Outcome<QByteArray> instructionCasesAfter(sql::Database& database, const QString& cursor, qint64 limit);

/// The balances of the accounts that have an unpaid due date, by account id.
[[nodiscard]] QByteArray describeDebtors(sql::Database& database);

} // namespace redrive::engine
