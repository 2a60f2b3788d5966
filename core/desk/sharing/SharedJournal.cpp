#include "core/desk/sharing/SharedJournal.h"

#include "core/client/connections/TeamDatabase.h"
#include "core/desk/Filter.h"
#include "core/desk/index/Index.h"
#include "core/desk/team/Handover.h"
#include "core/desk/team/Notes.h"
#include "core/desk/team/Owners.h"

namespace redrive::desk {

namespace {

/// A restored server gives old ids to new cases, so an entry from before a case is not about it.
CaseRef subjectOfEntry(Index& index, Queue queue, const JournalEntry& entry) {
    const Case* subject = entry.caseId.isEmpty() ? nullptr : index.cases().find(queue, entry.caseId);
    return subject && entry.at + std::chrono::minutes(1) >= subject->firstAt ? subject->ref : CaseRef::None;
}

void applyToCase(Index& index, const JournalEntry& entry) {
    const bool succeeded = entry.outcome == nameOf(Outcome::Succeeded);
    index.cases().mark(entry.ref, [&](Case& subject) {
        const bool sinceLastAttempt = entry.at >= subject.lastAt;
        if (entry.action == AssignAction)
            subject.owner = entry.after;
        else if (succeeded && entry.action == nameOf(Action::Restore))
            subject.dismissedAt.reset();
        // A job's next failure brings it back.
        else if (succeeded && entry.action == nameOf(Action::Dismiss) &&
                 (sinceLastAttempt || subject.queue != Queue::Jobs))
            subject.dismissedAt = entry.at;
        // Not every feed shows that a retry worked.
        else if (succeeded && entry.action == nameOf(Action::Retry) && subject.queue == Queue::Commands &&
                 subject.standing == Standing::Open && sinceLastAttempt)
            subject.confirmedAt = entry.at;
    });
}

void takeEntry(Index& index, JournalEntry entry, bool own) {
    const std::optional<Queue> queue = queueNamed(entry.queue);
    entry.ref = queue ? subjectOfEntry(index, *queue, entry) : CaseRef::None;
    const std::vector<Term> terms =
        entry.caseId.isEmpty() ? splitTerms(entry.details).value_or(std::vector<Term>{}) : std::vector<Term>{};
    const QString cause = terms.size() == 1 && terms.front().name == u"cause" ? terms.front().value : QString();
    if (entry.ref != CaseRef::None)
        applyToCase(index, entry);
    else if (queue && entry.action == AssignAction && !cause.isEmpty())
        setOwnerOfCause(index, *queue, cause, entry.after);
    if (own)
        return;
    if (queue && entry.action == NoteAction && (entry.ref != CaseRef::None || !cause.isEmpty()))
        storeNote(index, {{*queue, entry.ref, cause}, entry.at, entry.user, entry.after});
    if (entry.action == HandoverAction)
        noteHandover(index, entry.at);
    recordFromElsewhere(index, entry);
}

} // namespace

std::vector<JournalEntry> unsentEntries(Index& index) {
    return ownEntriesAfter(index, EntryId(index.fact(SentEntriesFact).toLongLong()), EntriesAPage);
}

void sendEntries(sql::Database& team, const QString& desk, const std::vector<JournalEntry>& entries) {
    std::vector<sql::Value> values;
    for (const JournalEntry& entry : entries) {
        // The number of a run from before the desk joined would mean another run to the others.
        values.insert(values.end(), {desk, sql::bound(entry.id), sql::bound(entry.at),
                                     sql::bound(entry.run >= FirstTeamRun ? entry.run : RunId::None)});
        for (const QString* text : {&entry.user, &entry.action, &entry.queue, &entry.caseId, &entry.reason,
                                    &entry.before, &entry.after, &entry.outcome, &entry.details})
            values.emplace_back(client::storableText(*text));
    }
    team.runRows("INSERT INTO journal (desk, entry, at, run, user_name, action, queue, case_id, reason, before, after, "
                 "outcome, details) {ROWS} ON CONFLICT DO NOTHING",
                 13, values);
}

std::vector<TeamEntry> fetchEntries(sql::Database& team, qint64 after, qint64 upTo) {
    std::vector<TeamEntry> entries;
    for (sql::Rows row =
             team.select("SELECT id, desk, entry, at, user_name, action, 0, queue, case_id, run, reason, before, "
                         "after, outcome, details FROM journal WHERE id > ? AND id <= ? ORDER BY id LIMIT ?",
                         after, upTo, EntriesAPage);
         row.next();)
        entries.push_back({row.integer(), row.text(), readEntry(row)});
    return entries;
}

void takeEntries(Index& index, const QString& desk, const std::vector<TeamEntry>& entries) {
    // Another process on this folder may have taken some already.
    const qint64 taken = index.fact(TakenEntriesFact).toLongLong();
    for (const auto& [place, from, entry] : entries) {
        // A copy of this folder has the same name, and other entries.
        if (place > taken)
            takeEntry(index, entry, from == desk && entryWithId(index, entry.id).at == entry.at);
    }
    index.setFact(TakenEntriesFact, QByteArray::number(std::max(taken, entries.back().place)));
}

} // namespace redrive::desk
