#pragma once

#include "core/engine/store/Listing.h"

namespace redrive::engine {

/// In Fineract's shape. Conditions name the instructions as `i`.
[[nodiscard]] Listing instructionListing();
/// In Fineract's shape, with the due date, the amount attempted and the error's code. Conditions name the rows as `h`.
[[nodiscard]] Listing historyListing();
/// The condition that keeps the history of the instructions that meet `condition`, which names them as `i`.
[[nodiscard]] QString historyOfInstructions(const QString& condition);
/// The transfers that an instruction made, newest first.
[[nodiscard]] Listing paymentListing(qint64 instruction);

/// The latest runs with their progress, and the latest due days with their counts. `ledger` rises whenever a
/// balance may have changed.
[[nodiscard]] QByteArray describeJobActivity(sql::Database& database);
/// The instructions above the id `after` that a run on `date` would try to pay or find missed, with their balances.
[[nodiscard]] QByteArray describeDue(sql::Database& database, QDate date, qint64 after);

} // namespace redrive::engine
