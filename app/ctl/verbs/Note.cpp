#include "app/ctl/CaseOutput.h"
#include "app/ctl/DeskAccess.h"
#include "app/ctl/Terminal.h"
#include "core/desk/team/Notes.h"
#include "core/domain/Text.h"

namespace redrive::ctl {

namespace {

Result<desk::Topic> topicOf(desk::Desk& desk, const Arguments& arguments) {
    const desk::Queue queue = queueOf(arguments);
    if (arguments.has("--id") == arguments.has("--cause"))
        return fail(ErrorCode::InvalidInput, Text::tr("Name a case with --id, or a cause with --cause."));
    if (arguments.has("--cause"))
        return desk::Topic{.queue = queue, .cause = arguments.text("--cause")};
    return casesWithIds(desk, queue, arguments.all("--id")).transform([&](const desk::CaseRefs& refs) {
        return desk::Topic{queue, refs.front()};
    });
}

Result<Exit> addAndListNotes(desk::Desk& desk, const Arguments& arguments) {
    const auto notes = topicOf(desk, arguments).and_then([&](const desk::Topic& topic) {
        return (arguments.has("--text") ? addNote(desk, topic, arguments.text("--text")) : Result<>()).and_then([&] {
            return notesOn(desk, topic);
        });
    });
    if (!notes)
        return fail(notes.error());
    JsonArray json;
    QList<QStringList> table;
    for (const desk::Note& note : *notes) {
        const QString on = note.topic.ref == desk::CaseRef::None ? "cause" : "case";
        json.add(JsonObject().add("at", isoText(note.at)).add("user", note.user).add("on", on).add("text", note.text));
        table << QStringList{timeText(note.at, QTimeZone::utc()), note.user, on, note.text};
    }
    if (arguments.has("--json"))
        printJson(json.text());
    else if (table.isEmpty())
        printLine(Text::tr("No notes."));
    else
        printTable({Text::tr("When"), Text::tr("By"), Text::tr("On"), Text::tr("Note")}, table);
    return Exit::Done;
}

} // namespace

Verbs noteVerbs() {
    return {deskVerb("note", "Show the notes on a case or a cause, or add one",
                     {queueOption(), {"--id", "A case"}, {"--cause", "A cause"}, {"--text", "The note to add"}},
                     addAndListNotes, Freshness::SyncedIfPossible)};
}

} // namespace redrive::ctl
