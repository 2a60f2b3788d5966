#include "core/desk/team/Views.h"
#include "app/ctl/DeskAccess.h"
#include "app/ctl/Terminal.h"
#include "core/desk/Cases.h"
#include "core/domain/JsonWriter.h"
#include "core/domain/Text.h"

namespace redrive::ctl {

namespace {

Result<Exit> listViews(desk::Desk& desk, const Arguments& arguments) {
    const auto views = savedViews(desk);
    if (!views)
        return fail(views.error());
    JsonArray json;
    QList<QStringList> table;
    for (const desk::SavedView& view : *views) {
        const auto cases = desk::Filter::parse(view.filter).and_then([&](const desk::Filter& filter) {
            return findCases(desk, view.queue, filter);
        });
        if (!cases)
            return fail(cases.error());
        json.add(JsonObject()
                     .add("queue", nameOf(view.queue))
                     .add("name", view.name)
                     .add("filter", view.filter)
                     .add("cases", cases->size()));
        table << QStringList{nameOf(view.queue), view.name, countText(std::ssize(*cases)), view.filter};
    }
    if (arguments.has("--json"))
        printJson(json.text());
    else if (table.isEmpty())
        printLine(Text::tr("No saved views."));
    else
        printTable({Text::tr("Queue"), Text::tr("View"), Text::tr("Cases") + ' ', Text::tr("Filter")}, table);
    return Exit::Done;
}

Result<Exit> saveAndList(desk::Desk& desk, const Arguments& arguments) {
    return saveView(desk, {queueOf(arguments), arguments.text("name"), arguments.text("--filter")}).and_then([&] {
        return listViews(desk, arguments);
    });
}

Result<Exit> removeAndList(desk::Desk& desk, const Arguments& arguments) {
    return removeView(desk, queueOf(arguments), arguments.text("name")).and_then([&] {
        return listViews(desk, arguments);
    });
}

} // namespace

Verbs viewVerbs() {
    const Option name{"name", "The view's name", Option::Kind::Required};
    Option filter = filterOption();
    filter.kind = Option::Kind::Required;
    return {deskVerb("views list", "List the saved views, with their numbers of cases", {}, listViews),
            deskVerb("views save", "Keep a filter under a name", {queueOption(), name, filter}, saveAndList),
            deskVerb("views remove", "Forget a saved view", {queueOption(), name}, removeAndList)};
}

} // namespace redrive::ctl
