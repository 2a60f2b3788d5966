#include "app/ctl/CaseOutput.h"
#include "app/ctl/DeskAccess.h"
#include "app/ctl/Terminal.h"
#include "core/desk/Status.h"
#include "core/domain/Text.h"

namespace redrive::ctl {

namespace {

Result<Exit> listCases(desk::Desk& desk, const Arguments& arguments) {
    const Result<desk::CaseRefs> refs = filterOf(arguments).and_then(
        [&](const desk::Filter& filter) { return findCases(desk, queueOf(arguments), filter); });
    const Result<desk::Status> status = refs.and_then([&](const desk::CaseRefs&) { return desk::status(desk); });
    if (!status)
        return fail(status.error());
    constexpr size_t Page = 5000;
    JsonArray json;
    QList<QStringList> table;
    for (size_t first = 0; first < refs->size(); first += Page) {
        const auto rows = caseRows(desk, {refs->begin() + first, refs->begin() + std::min(first + Page, refs->size())});
        if (!rows)
            return fail(rows.error());
        for (const desk::CaseRow& row : *rows) {
            const desk::Case& item = row.item;
            if (arguments.has("--json"))
                json.add(caseJson(row));
            else
                table << QStringList{item.id,
                                     item.command,
                                     item.subject,
                                     item.amount ? moneyText(*item.amount, item.currency) : "",
                                     item.maker,
                                     QString::number(item.attempts),
                                     durationText(status->now - item.firstAt),
                                     labelOf(row.outlook),
                                     row.fields.isEmpty() ? item.causeTitle : row.fields};
        }
    }
    if (arguments.has("--json"))
        printJson(json.text());
    else if (table.isEmpty())
        printLine(Text::tr("No cases."));
    else
        printTable({Text::tr("Case") + ' ', Text::tr("Command"), Text::tr("Subject"), Text::tr("Amount") + ' ',
                    Text::tr("Maker"), Text::tr("Attempts") + ' ', Text::tr("Age") + ' ', Text::tr("Outlook"),
                    queueOf(arguments) == desk::Queue::Approvals ? Text::tr("Fields") : Text::tr("Cause")},
                   table);
    return Exit::Done;
}

} // namespace

Verbs listVerbs() {
    return {deskVerb("list", "List a queue's cases, newest first", {queueOption(), filterOption()}, listCases)};
}

} // namespace redrive::ctl
