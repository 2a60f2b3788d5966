#pragma once

#include "core/desk/Case.h"

namespace redrive::desk {

class Desk;

/// Follows the engine's feed of unpaid due dates, marks those whose accounts are short now, and reads the job's runs.
[[nodiscard]] Result<> syncEngineInstructions(Desk& desk);

/// The engine's accounts that have an unpaid due date.
struct Debtors {
    QHash<qint64, Amount> balances;
    /// Those of them, and of their payees, that are not active.
    QSet<qint64> inactive;
};
[[nodiscard]] Result<Debtors> readDebtors(Desk& desk);

/// One request, unless the job has run since the last time; then its runs and the new rows of its history.
[[nodiscard]] Result<> syncFineractInstructions(Desk& desk);

} // namespace redrive::desk
