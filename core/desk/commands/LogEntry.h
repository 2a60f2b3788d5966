#pragma once

#include "core/client/feeds/CommandFeed.h"
#include "core/desk/index/Alikes.h"

namespace redrive::desk {

/// A row of the command log with its hashes, which are worked out before the index is locked.
struct LogEntry {
    client::CommandRow row;
    /// The same for all the keys of a flow's step.
    Print key{};
    Print hashedKey{};
    Print target{};
    Print look{};
};

/// In the order of their ids.
[[nodiscard]] std::vector<LogEntry> entriesOf(std::vector<client::CommandRow> rows);

/// The key under which the failure held by a row is retried, on every desk.
[[nodiscard]] QString newKeyFor(qint64 rowId);
/// The row that such a key names.
[[nodiscard]] std::optional<qint64> rowNamedBy(const QString& key);

} // namespace redrive::desk
