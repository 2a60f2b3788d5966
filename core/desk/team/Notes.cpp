#include "core/desk/team/Notes.h"

#include "core/desk/Desk.h"
#include "core/desk/Filter.h"
#include "core/desk/Journal.h"
#include "core/desk/index/Index.h"
#include "core/desk/team/Owners.h"
#include "core/domain/Text.h"

namespace redrive::desk {

namespace {

template <class... Values>
std::vector<Note> selectNotes(Index& index, const QString& condition, const Values&... values) {
    std::vector<Note> notes;
    sql::Rows rows = index.database().select(
        "SELECT queue, case_ref, cause, at, user, text FROM notes " + condition + " ORDER BY id", values...);
    while (rows.next())
        notes.push_back(
            {{rows.as<Queue>(), rows.as<CaseRef>(), rows.text()}, rows.instant(), rows.text(), rows.text()});
    return notes;
}

} // namespace

Result<> addNote(Desk& desk, const Topic& topic, const QString& text) {
    const QString words = text.trimmed();
    if (words.isEmpty() || words.size() > LongestNote)
        return fail(ErrorCode::InvalidInput,
                    Text::tr("A note holds from 1 to %1 characters.").arg(countText(LongestNote)));
    return desk.write([&](Index& index) {
        const bool onCause = topic.ref == CaseRef::None;
        return (onCause ? checkCause(index, topic.queue, topic.cause) : Result<>()).transform([&] {
            storeNote(index, {{topic.queue, topic.ref, onCause ? topic.cause : QString()},
                              index.now(),
                              index.server().account.user,
                              words});
            record(index, {.action = NoteAction,
                           .ref = topic.ref,
                           .queue = nameOf(topic.queue),
                           .after = words,
                           .details = onCause ? termText("cause", topic.cause) : QString()});
        });
    });
}

void storeNote(Index& index, const Note& note) {
    index.database().run("INSERT INTO notes VALUES (NULL, ?, ?, ?, ?, ?, ?)", note.topic.queue, note.topic.ref,
                         note.topic.cause, note.at, note.user, note.text);
}

std::vector<Note> notesOn(Index& index, const Topic& topic) {
    const bool onCause = topic.ref == CaseRef::None;
    return selectNotes(index, "WHERE (case_ref = ? AND cause = '') OR (case_ref = 0 AND cause = ? AND queue = ?)",
                       onCause ? -1 : qint64(topic.ref), onCause ? topic.cause : index.cases()[topic.ref].cause,
                       topic.queue);
}

Result<std::vector<Note>> notesOn(Desk& desk, const Topic& topic) {
    return desk.read([&](Index& index) { return notesOn(index, topic); });
}

std::vector<Note> allNotes(Index& index) {
    return selectNotes(index, {});
}

} // namespace redrive::desk
