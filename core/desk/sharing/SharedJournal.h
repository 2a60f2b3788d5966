#pragma once

#include "core/desk/Journal.h"
#include "core/sql/Database.h"

// The journal is all that desks exchange of dismissals, owners and notes: each desk applies every entry, in the
// team's order.

namespace redrive::desk {

/// Of another desk, or this one's own come back.
struct TeamEntry {
    qint64 place = 0;
    QString desk;
    JournalEntry entry;
};

inline constexpr auto SentEntriesFact = "team.sent";
inline constexpr auto TakenEntriesFact = "team.taken";
inline constexpr size_t EntriesAPage = 5000;

/// The next page of this desk's own entries that the team may lack.
[[nodiscard]] std::vector<JournalEntry> unsentEntries(Index& index);
/// Sending an entry twice stores it once.
void sendEntries(sql::Database& team, const QString& desk, const std::vector<JournalEntry>& entries);

[[nodiscard]] std::vector<TeamEntry> fetchEntries(sql::Database& team, qint64 after, qint64 upTo);
void takeEntries(Index& index, const QString& desk, const std::vector<TeamEntry>& entries);

} // namespace redrive::desk
