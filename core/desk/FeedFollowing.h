#pragma once

#include "core/desk/Desk.h"
#include "core/domain/Json.h"

namespace redrive::desk {

/// A page of any feed, ready to be stored.
struct ReadPage {
    QByteArray cursor;
    bool more = false;
    /// All that was read from the server is forgotten before this page is stored.
    bool restarted = false;
    SyncProgress progress;
    /// Called once, in the transaction that moves the cursor. If it returns false, having changed nothing, the page is
    /// read again.
    std::function<bool(Index&)> store;
};

/// Reads a feed to its end, storing one page while the next is read. The cursor is kept in the fact `cursorFact`,
/// whose name starts with "feed" so that it is forgotten with the log. Other processes may follow the same feed.
[[nodiscard]] Result<> followFeed(Desk& desk, const QString& cursorFact,
                                  const std::function<Result<ReadPage>(const QByteArray& cursor)>& read,
                                  const std::function<void(SyncProgress)>& progress = {});

/// The same for one of the engine's change feeds.
[[nodiscard]] Result<> followChanges(Desk& desk, const QString& cursorFact, const QString& path,
                                     void (*apply)(Index&, const Json&));

} // namespace redrive::desk
