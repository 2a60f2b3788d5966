#include "core/desk/statistics/Overview.h"
#include "app/ctl/CaseOutput.h"
#include "app/ctl/DeskAccess.h"
#include "app/ctl/Terminal.h"
#include "core/desk/team/Views.h"
#include "core/domain/Text.h"

namespace redrive::ctl {

namespace {

JsonObject overviewJson(const desk::Overview& figures, std::optional<Instant> visit) {
    JsonObject queues;
    for (const auto& [queue, counts] : figures.queues.asKeyValueRange())
        queues.add(nameOf(queue).toUtf8(),
                   JsonObject().add("open", counts.open).add("new", counts.fresh).add("ready", counts.ready));
    JsonArray needs;
    for (const desk::Need& need : figures.needs)
        needs.add(JsonObject()
                      .add("title", need.title)
                      .add("causes", need.causes)
                      .add("queue", nameOf(need.queue))
                      .add("filter", need.filter)
                      .add("action", need.action ? std::optional(nameOf(*need.action)) : std::nullopt)
                      .add("cases", need.cases)
                      .add("amounts", totalsJson(need.amounts))
                      .add("oldest", isoText(need.oldest)));
    return JsonObject()
        .add("open", figures.all.open)
        .add("new", figures.all.fresh)
        .add("lastVisit", visit ? std::optional(isoText(*visit)) : std::nullopt)
        .add("heldUp", totalsJson(figures.heldUp))
        .add("queues", queues)
        .add("retries",
             JsonObject().add("made", figures.retrySuccess.whole).add("succeeded", figures.retrySuccess.part))
        .add("needs", needs);
}

void printOverview(const desk::Overview& figures, std::optional<Instant> visit) {
    const desk::Share retries = figures.retrySuccess;
    printLine(Text::tr("Open cases: %1").arg(countText(figures.all.open)));
    if (visit)
        printLine(Text::tr("New since your last visit, %1 ago: %2")
                      .arg(durationText(figures.now - *visit), countText(figures.all.fresh)));
    printLine(
        Text::tr("Money held up: %1").arg(figures.heldUp.isEmpty() ? Text::tr("none") : moneyText(figures.heldUp)));
    printLine(Text::tr("Awaiting approval: %1").arg(countText(figures.queues[desk::Queue::Approvals].open)));
    printLine(Text::tr("Retry success, 7 days: %1 (%2 of %3)")
                  .arg(retries.text(), countText(retries.part), countText(retries.whole)));
    if (figures.needs.empty())
        return;
    QList<QStringList> table;
    for (const desk::Need& need : figures.needs)
        table << QStringList{need.title, need.causes, moneyText(need.amounts), durationText(figures.now - need.oldest),
                             need.filter};
    printLine();
    printTable({Text::tr("Needs you first"), Text::tr("Cause"), Text::tr("Amount") + ' ', Text::tr("Oldest") + ' ',
                Text::tr("Filter")},
               table);
}

Result<Exit> showOverview(desk::Desk& desk, const Arguments& arguments) {
    const Result<std::optional<Instant>> visit = lastVisit(desk);
    const auto figures = visit.and_then([&](std::optional<Instant> since) { return overview(desk, since); });
    if (!figures)
        return fail(figures.error());
    if (arguments.has("--json"))
        printJson(overviewJson(*figures, *visit).text());
    else
        printOverview(*figures, *visit);
    return (arguments.has("--seen") ? recordVisit(desk) : Result<>()).transform([] { return Exit::Done; });
}

} // namespace

Verbs overviewVerbs() {
    return {deskVerb(
        "overview", "Show what is open, the money held up, and what needs you first",
        {{"--seen", "Count this as your visit: the next overview tells what is new since", Option::Kind::Flag}},
        showOverview)};
}

} // namespace redrive::ctl
