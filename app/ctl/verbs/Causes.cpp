#include "app/ctl/CaseOutput.h"
#include "app/ctl/DeskAccess.h"
#include "app/ctl/RunReport.h"
#include "app/ctl/Terminal.h"
#include "core/domain/Text.h"

namespace redrive::ctl {

namespace {

Result<Exit> listCauses(desk::Desk& desk, const Arguments& arguments) {
    const auto groups = filterOf(arguments).and_then(
        [&](const desk::Filter& filter) { return groupCases(desk, queueOf(arguments), filter); });
    if (!groups)
        return fail(groups.error());
    JsonArray json;
    QList<QStringList> table;
    for (const desk::Group& group : *groups) {
        json.add(JsonObject()
                     .add("cause", group.key)
                     .add("title", group.title)
                     .add("cases", group.cases)
                     .add("amounts", totalsJson(group.amounts))
                     .add("oldest", isoText(group.oldest))
                     .add("outlook", group.outlook())
                     .add("verdicts", tallyJson(group.tally)));
        table << QStringList{countText(group.cases), group.title, moneyText(group.amounts), group.outlook(),
                             group.term};
    }
    if (arguments.has("--json"))
        printJson(json.text());
    else if (table.isEmpty())
        printLine(Text::tr("No cases."));
    else
        printTable({Text::tr("Cases") + ' ', Text::tr("Cause"), Text::tr("Amount") + ' ', Text::tr("Outlook"),
                    Text::tr("Filter")},
                   table);
    return Exit::Done;
}

} // namespace

Verbs causeVerbs() {
    return {deskVerb("causes", "Count a queue's cases by cause", {queueOption(), filterOption()}, listCauses)};
}

} // namespace redrive::ctl
