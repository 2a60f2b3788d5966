#pragma once

#include "core/engine/commands/Command.h"
#include "core/engine/commands/Fields.h"
#include "core/engine/ledger/SavingsAccount.h"

namespace redrive::engine {

[[nodiscard]] Outcome<JsonObject> createTransfer(Execution& execution);

struct TransferSides {
    SavingsAccount from;
    SavingsAccount to;
};

/// Reads the two accounts of a transfer or a standing instruction. Call it last: it gives the verdict on `fields`.
[[nodiscard]] Outcome<TransferSides> readTransferSides(Execution& execution, Fields& fields);

/// For a listing of `table`, which has from_account_id and to_account_id: the joins, their columns, and their JSON.
[[nodiscard]] QString sideJoins(const QString& table);
inline constexpr auto SideColumns = "fa.id, fc.id, fc.display_name, ta.id, tc.id, tc.display_name";
void describeSides(JsonObject& json, sql::Rows& row);

/// Conditions name the transfers as `t`.
[[nodiscard]] Listing transferListing();

} // namespace redrive::engine
