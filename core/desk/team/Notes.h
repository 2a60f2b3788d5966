#pragma once

#include "core/desk/Case.h"

namespace redrive::desk {

class Desk;
class Index;

/// What a note is on: a case, or else a cause.
struct Topic {
    Queue queue = Queue::Commands;
    CaseRef ref = CaseRef::None;
    QString cause;
};

struct Note {
    Topic topic;
    Instant at;
    QString user;
    QString text;
};

inline constexpr int LongestNote = 4000;
inline constexpr auto NoteAction = "note"; ///< In the journal.

/// Notes are journaled, and never changed or removed.
[[nodiscard]] Result<> addNote(Desk& desk, const Topic& topic, const QString& text);
/// Oldest first. A case shows the notes on its cause too.
[[nodiscard]] Result<std::vector<Note>> notesOn(Desk& desk, const Topic& topic);

// For features that work inside the index.
void storeNote(Index& index, const Note& note);
[[nodiscard]] std::vector<Note> notesOn(Index& index, const Topic& topic);
[[nodiscard]] std::vector<Note> allNotes(Index& index);

} // namespace redrive::desk
