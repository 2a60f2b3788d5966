#pragma once

#include "core/desk/Plan.h"

namespace redrive::client {
class Api;
}

namespace redrive::desk {

struct Funds {
    QString currency;
    /// Nothing if the balance cannot be read, or the account may be overdrawn.
    std::optional<Amount> spendable;
};

/// Of savings accounts, by id.
[[nodiscard]] Result<QHash<qint64, Funds>> readFunds(client::Api& api, QList<qint64> accounts);

/// Blocks the approvals that their accounts could not pay, taken in the plan's order. An account whose balance
/// cannot be read, or that may be overdrawn, blocks nothing.
[[nodiscard]] Result<> flagShortFunds(Desk& desk, std::vector<PlanItem>& items);

} // namespace redrive::desk
