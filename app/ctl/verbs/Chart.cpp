#include "app/ctl/DeskAccess.h"
#include "app/ctl/Terminal.h"
#include "core/desk/statistics/Charts.h"
#include "core/domain/JsonWriter.h"
#include "core/domain/Text.h"

namespace redrive::ctl {

namespace {

JsonObject slotJson(const desk::Chart& chart, int slot) {
    JsonObject json;
    json.add("title", chart.slotTitle(slot));
    if (chart.categories.empty())
        json.add("from", isoText(chart.buckets.edge(slot))).add("to", isoText(chart.buckets.edge(slot + 1)));
    if (!chart.shares.empty())
        json.add("part", chart.shares[slot].part).add("whole", chart.shares[slot].whole);
    JsonArray bars;
    for (int each = 0; each < std::ssize(chart.series); ++each)
        bars.add(JsonObject()
                     .add("series", chart.series[each].name)
                     .add("cases", chart.series[each].cases[slot])
                     .add("filter", chart.filter(slot, each)));
    return json.add("bars", bars);
}

JsonObject chartJson(const desk::Chart& chart) {
    JsonArray allSlots;
    for (int slot = 0; slot < chart.slotCount(); ++slot)
        allSlots.add(slotJson(chart, slot));
    JsonArray markers;
    for (const desk::ServerChange& change : chart.markers)
        markers.add(
            JsonObject().add("at", isoText(change.at)).add("title", change.title).addPresent("user", change.user));
    return JsonObject()
        .add("title", chart.title)
        .add("basis", chart.basis)
        .add("queue", nameOf(chart.queue))
        .add("timeZone", chart.buckets.zone().id())
        .add("slots", allSlots)
        .add("markers", markers);
}

void printChart(const desk::Chart& chart) {
    printLine(QString("%1\n%2. %3.\n").arg(chart.title, chart.basis, chart.clock()));
    QStringList headings{QString()};
    for (const desk::Series& series : chart.series)
        headings << series.name + ' ';
    QList<QStringList> table;
    for (int slot = 0; slot < chart.slotCount(); ++slot) {
        QStringList row{chart.slotTitle(slot)};
        for (const desk::Series& series : chart.series)
            row << countText(series.cases[slot]);
        QStringList remarks = chart.shares.empty() ? QStringList() : QStringList(chart.shareText(slot));
        for (const desk::ServerChange& change : chart.markers) {
            if (chart.buckets.find(change.at) == slot)
                remarks << change.title;
        }
        table << (row << remarks.join("; "));
    }
    printTable(headings << QString(), table);
}

Result<Exit> showChart(desk::Desk& desk, const Arguments& arguments) {
    const desk::ChartKind kind = *std::ranges::find(desk::AllChartKinds, arguments.text("chart"),
                                                    [](desk::ChartKind each) { return nameOf(each); });
    const desk::Queue queue = *desk::queueNamed(arguments.text("--queue", "commands"));
    return desk::Range::parse(arguments.text("--range", "48h"), arguments.text("--step"))
        .and_then([&](desk::Range range) { return makeChart(desk, kind, queue, range); })
        .transform([&](const desk::Chart& chart) {
            if (arguments.has("--json"))
                printJson(chartJson(chart).text());
            else
                printChart(chart);
            return Exit::Done;
        });
}

} // namespace

Verbs chartVerbs() {
    Option kind{"chart", "The chart", Option::Kind::Required};
    for (const desk::ChartKind each : desk::AllChartKinds)
        kind.choices << nameOf(each);
    return {deskVerb("chart", "Print the figures of a chart",
                     {kind,
                      {"--queue", "Whose cases; commands if left out", Option::Kind::Value, queueOption().choices},
                      {"--range", "How far back, from 1h to 90d; 48h if left out"},
                      {"--step", "What one bar covers, such as 15m, 1h or 1d"}},
                     showChart)};
}

} // namespace redrive::ctl
