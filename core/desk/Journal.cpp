#include "core/desk/Journal.h"

#include "core/desk/Desk.h"
#include "core/desk/Filter.h"
#include "core/desk/index/Index.h"
#include "core/domain/Text.h"

namespace redrive::desk {

namespace {

std::vector<JournalEntry> readEntries(sql::Rows rows) {
    std::vector<JournalEntry> entries;
    while (rows.next())
        entries.push_back(readEntry(rows));
    return entries;
}

void append(Index& index, const JournalEntry& entry, bool elsewhere) {
    index.touch();
    index.newEntries().add(sql::rowOf(std::optional<EntryId>(), entry.at, entry.user, entry.action, entry.ref,
                                      entry.queue, entry.caseId, entry.run, entry.reason, entry.before, entry.after,
                                      entry.outcome, entry.details, elsewhere));
}

using EntryTest = std::function<bool(const JournalEntry&, Instant now)>;

Result<EntryTest> entryTestFor(const Term& term) {
    static const QHash<QString, QString JournalEntry::*> fields{{"user", &JournalEntry::user},
                                                                {"action", &JournalEntry::action},
                                                                {"case", &JournalEntry::caseId},
                                                                {"queue", &JournalEntry::queue},
                                                                {"outcome", &JournalEntry::outcome}};
    if (term.name.isEmpty())
        return [term](const JournalEntry& entry, Instant) {
            return std::ranges::any_of(
                std::array{&entry.user, &entry.action, &entry.caseId, &entry.reason, &entry.before, &entry.after,
                           &entry.outcome, &entry.details},
                [&](const QString* text) { return text->contains(term.value, Qt::CaseInsensitive); });
        };
    if (term.name == "age")
        return parseAge(term).transform([&](Duration limit) -> EntryTest {
            return [=](const JournalEntry& entry, Instant now) { return term.accepts(now - entry.at <=> limit); };
        });
    if (term.name == "run")
        return [term, run = term.value.toLongLong()](const JournalEntry& entry, Instant) {
            return entry.run != RunId::None && term.accepts(qint64(entry.run) <=> run);
        };
    if (!fields.contains(term.name) || term.relation != Term::Relation::Is)
        return fail(ErrorCode::InvalidInput,
                    Text::tr("The journal's filter takes words, user:, action:, case:, queue:, "
                             "run:, outcome: and age>, not \"%1\".")
                        .arg(term.name));
    return [value = term.value, field = fields.value(term.name)](const JournalEntry& entry, Instant) {
        return (entry.*field).compare(value, Qt::CaseInsensitive) == 0;
    };
}

} // namespace

sql::Database& wholeJournal(Index& index) {
    index.newEntries().flush();
    return index.database();
}

EntryId lastEntry(Index& index) {
    return EntryId(wholeJournal(index).integer("SELECT max(id) FROM journal").value_or(0));
}

JournalEntry readEntry(sql::Rows& rows) {
    return {rows.as<EntryId>(), rows.instant(), rows.text(), rows.text(), rows.as<CaseRef>(), rows.text(), rows.text(),
            rows.as<RunId>(),   rows.text(),    rows.text(), rows.text(), rows.text(),        rows.text()};
}

Result<std::vector<EntryId>> findEntries(Desk& desk, const QString& filter) {
    const Result<std::vector<Term>> terms = splitTerms(filter);
    if (!terms)
        return fail(terms.error());
    std::vector<EntryTest> tests;
    for (const Term& term : *terms) {
        Result<EntryTest> test = entryTestFor(term);
        if (!test)
            return fail(test.error());
        tests.push_back(std::move(*test));
    }
    return desk.read([&](Index& index) {
        std::vector<EntryId> ids;
        const Instant now = index.now();
        sql::Rows rows = wholeJournal(index).select(
            QString("SELECT %1 FROM journal ORDER BY id DESC").arg(tests.empty() ? "id" : "*"));
        while (rows.next()) {
            const JournalEntry entry = tests.empty() ? JournalEntry{rows.as<EntryId>()} : readEntry(rows);
            if (std::ranges::all_of(tests, [&](const EntryTest& test) { return test(entry, now); }))
                ids.push_back(entry.id);
        }
        return ids;
    });
}

JournalEntry entryWithId(Index& index, EntryId id) {
    sql::Rows rows = wholeJournal(index).select("SELECT * FROM journal WHERE id = ?", id);
    return rows.next() ? readEntry(rows) : JournalEntry{};
}

Result<std::vector<JournalEntry>> journalEntries(Desk& desk, const std::vector<EntryId>& ids) {
    return desk.read([&](Index& index) {
        std::vector<JournalEntry> entries;
        entries.reserve(ids.size());
        for (const EntryId id : ids)
            entries.push_back(entryWithId(index, id));
        return entries;
    });
}

void record(Index& index, JournalEntry entry) {
    if (entry.ref != CaseRef::None) {
        const Case& subject = index.cases()[entry.ref];
        entry.queue = nameOf(subject.queue);
        entry.caseId = subject.id;
    }
    entry.at = index.now();
    if (entry.user.isEmpty())
        entry.user = index.server().account.user;
    append(index, entry, false);
}

void recordFromElsewhere(Index& index, const JournalEntry& entry) {
    append(index, entry, true);
}

std::vector<JournalEntry> entriesOn(Index& index, CaseRef ref) {
    return readEntries(wholeJournal(index).select("SELECT * FROM journal WHERE case_ref = ? ORDER BY id", ref));
}

std::vector<JournalEntry> entriesOfRun(Index& index, RunId run) {
    return readEntries(
        wholeJournal(index).select("SELECT * FROM journal WHERE run = ? AND elsewhere = 1 ORDER BY id", run));
}

std::vector<JournalEntry> ownEntriesAfter(Index& index, EntryId after, size_t most) {
    return readEntries(wholeJournal(index).select(
        "SELECT * FROM journal WHERE id > ? AND elsewhere = 0 ORDER BY id LIMIT ?", after, most));
}

} // namespace redrive::desk
