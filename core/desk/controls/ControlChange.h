#pragma once

#include "core/client/Api.h"
#include "core/client/Server.h"
#include "core/desk/Controls.h"
#include "core/desk/Journal.h"
#include "core/desk/QueueRules.h"

namespace redrive::desk {

struct ControlChange {
    client::Request request;
    /// Its action, reason, before and after.
    JournalEntry entry;
    /// Checks the settings as they are just before sending: the server itself lets the last writer win.
    std::function<Result<>(const client::Server&)> precondition;
    /// For work that the server only starts: waits for how it ends.
    std::function<Conclusion()> whenAccepted;
};

/// Sends a change of the business date or a setting, and journals it before and after.
[[nodiscard]] Result<Applied> sendControlChange(Desk& desk, ControlChange change);
/// As of the last sync.
[[nodiscard]] Result<client::Server> serverOf(Desk& desk);
/// Why this user cannot make such a change on this server.
[[nodiscard]] Result<> checkMayChange(const client::Account& account, const QString& permission);
/// Journals the checker's decision on changes that were held.
void settleHeldChanges(Index& index);

} // namespace redrive::desk
