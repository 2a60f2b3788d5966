#include "core/desk/Journal.h"
#include "app/ctl/CaseOutput.h"
#include "app/ctl/DeskAccess.h"
#include "app/ctl/Terminal.h"
#include "core/domain/Text.h"

namespace redrive::ctl {

namespace {

Result<Exit> printJournal(desk::Desk& desk, const Arguments& arguments) {
    const auto entries =
        desk::findEntries(desk, arguments.text("--filter")).and_then([&](const std::vector<desk::EntryId>& ids) {
            return journalEntries(desk, ids);
        });
    if (!entries)
        return fail(entries.error());
    JsonArray json;
    QList<QStringList> table;
    for (const desk::JournalEntry& entry : *entries) {
        const QString run = entry.run == desk::RunId::None ? QString() : QString::number(qint64(entry.run));
        if (arguments.has("--json")) {
            json.add(JsonObject()
                         .add("at", isoText(entry.at))
                         .add("user", entry.user)
                         .add("action", entry.action)
                         .add("reason", entry.reason)
                         .addPresent("queue", entry.queue)
                         .addPresent("case", entry.caseId)
                         .addPresent("run", run)
                         .addPresent("before", entry.before)
                         .addPresent("after", entry.after)
                         .addPresent("outcome", entry.outcome)
                         .addPresent("details", entry.details));
            continue;
        }
        const QString change = entry.before == entry.after ? QString() : entry.before + " → " + entry.after + ". ";
        table << QStringList{timeText(entry.at, QTimeZone::utc()),
                             entry.user,
                             entry.action,
                             entry.caseId,
                             run,
                             entry.outcome,
                             entry.reason,
                             change + entry.details};
    }
    if (arguments.has("--json"))
        printJson(json.text());
    else if (table.isEmpty())
        printLine(Text::tr("No entries."));
    else
        printTable({Text::tr("When"), Text::tr("Who"), Text::tr("Action"), Text::tr("Case") + ' ',
                    Text::tr("Run") + ' ', Text::tr("Outcome"), Text::tr("Reason"), Text::tr("Details")},
                   table);
    return Exit::Done;
}

} // namespace

Verbs journalVerbs() {
    return {deskVerb("journal", "Show who did what and why, newest first",
                     {{"--filter", "Words, and terms such as user:NAME, action:retry, case:ID, run:ID, age<2h"}},
                     printJournal)};
}

} // namespace redrive::ctl
