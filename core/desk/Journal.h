#pragma once

#include "core/desk/Case.h"

namespace redrive::sql {
class Database;
class Rows;
} // namespace redrive::sql

namespace redrive::desk {

class Desk;
class Index;

enum class EntryId : qint64 { None };

struct JournalEntry {
    EntryId id = EntryId::None;
    Instant at;
    QString user;
    /// "retry", "approve", "reject", "dismiss", "restore", "business-date", "recoverable-codes", "start-run", …
    QString action;
    CaseRef ref = CaseRef::None;
    QString queue;
    QString caseId;
    RunId run = RunId::None;
    QString reason;
    QString before;
    QString after;
    QString outcome; ///< "succeeded", "failed", "refused", …
    QString details;
};

/// Newest first. The filter takes words, and user:, action:, case:, run:, outcome: and age terms.
[[nodiscard]] Result<std::vector<EntryId>> findEntries(Desk& desk, const QString& filter);
/// One entry for each id, in the same order.
[[nodiscard]] Result<std::vector<JournalEntry>> journalEntries(Desk& desk, const std::vector<EntryId>& ids);

// For features that work inside the index.

/// Appends an entry, made now. An empty user is the one signed in; a ref fills in the queue and the case id.
void record(Index& index, JournalEntry entry);
/// Appends another desk's entry as it is.
void recordFromElsewhere(Index& index, const JournalEntry& entry);
/// The database, with every entry so far in its journal.
[[nodiscard]] sql::Database& wholeJournal(Index& index);
[[nodiscard]] EntryId lastEntry(Index& index);
/// From the columns of the journal, in order.
[[nodiscard]] JournalEntry readEntry(sql::Rows& rows);
[[nodiscard]] JournalEntry entryWithId(Index& index, EntryId id);
/// Oldest first.
[[nodiscard]] std::vector<JournalEntry> entriesOn(Index& index, CaseRef ref);
/// Of another desk's run.
[[nodiscard]] std::vector<JournalEntry> entriesOfRun(Index& index, RunId run);
[[nodiscard]] std::vector<JournalEntry> ownEntriesAfter(Index& index, EntryId after, size_t most);

} // namespace redrive::desk
