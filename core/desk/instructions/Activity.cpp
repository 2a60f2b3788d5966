#include "core/desk/instructions/Activity.h"

#include "core/desk/Desk.h"
#include "core/desk/index/Index.h"
#include "core/desk/instructions/UnpaidDate.h"
#include "core/domain/JsonWriter.h"
#include "core/domain/Text.h"

namespace redrive::desk {

namespace {

constexpr auto ActivityFact = "feed.instructions.activity";
constexpr std::array RunCounts{std::pair{"due", &InstructionRun::due}, std::pair{"handled", &InstructionRun::handled},
                               std::pair{"paid", &InstructionRun::paid}, std::pair{"failed", &InstructionRun::failed},
                               std::pair{"missed", &InstructionRun::missed}};

InstructionRun instructionRunFrom(const Json& json) {
    InstructionRun run{.id = json["id"].integer().value_or(0),
                       .businessDate = dateFromAnswer(json["businessDate"]),
                       .scheduled = json["triggerType"].text() == "cron",
                       .startedAt = instantOf(json["startedAt"].integer().value_or(0)),
                       .counted = json["paid"].hasValue(),
                       .error = json["error"].text()};
    if (const std::optional<qint64> ended = json["endedAt"].integer())
        run.endedAt = instantOf(*ended);
    for (const auto& [name, count] : RunCounts)
        run.*count = json[name].integer().value_or(0);
    for (const Json& each : json["amounts"].children()) {
        for (const auto& [name, totals] : {std::pair{"paid", &run.paidAmounts}, {"failed", &run.failedAmounts}}) {
            if (const std::optional<Amount> amount = amountIn(each[name]); amount > Amount())
                totals->insert(each["currency"].text(), *amount);
        }
    }
    return run;
}

JsonObject instructionRunJson(const InstructionRun& run) {
    JsonObject json = JsonObject().add("id", run.id).addPresent("businessDate", isoText(run.businessDate));
    json.add("triggerType", run.scheduled ? "cron" : "application").add("startedAt", epochMs(run.startedAt));
    if (run.endedAt)
        json.add("endedAt", epochMs(*run.endedAt));
    for (const auto& [name, count] : RunCounts)
        json.addPresent(name, run.counted ? std::optional(run.*count) : std::nullopt);
    JsonArray amounts;
    for (const auto& [name, totals] : {std::pair{"paid", &run.paidAmounts}, {"failed", &run.failedAmounts}}) {
        for (const auto& [currency, amount] : totals->asKeyValueRange())
            amounts.add(JsonObject().add("currency", currency).add(name, amount.text()));
    }
    return json.add("amounts", amounts).addPresent("error", run.error);
}

} // namespace

QString InstructionRun::stateTitle() const {
    return !endedAt ? Text::tr("Running") : error.isEmpty() ? Text::tr("Finished") : Text::tr("Rolled back");
}

Tone InstructionRun::tone() const {
    return !endedAt ? Tone::Info : error.isEmpty() ? Tone::Good : Tone::Bad;
}

QString InstructionRun::countsText() const {
    if (!counted)
        return Text::tr("Not counted");
    QStringList parts{Text::tr("%1 paid").arg(countText(paid))};
    if (failed > 0)
        parts << Text::tr("%1 failed").arg(countText(failed));
    if (missed > 0)
        parts << Text::tr("%1 missed").arg(countText(missed));
    if (!endedAt)
        parts << Text::tr("%1 to go").arg(countText(std::max<qint64>(0, due - handled)));
    return parts.join(" · ");
}

QString InstructionRun::lengthText(Instant now) const {
    const Duration length = std::max(Duration(), endedAt.value_or(now) - startedAt);
    return length < std::chrono::seconds(10) ? Text::tr("%1 s").arg(double(length.count()) / 1000, 0, 'f', 2)
                                             : durationText(length);
}

JobActivity JobActivity::fromJson(const Json& json) {
    JobActivity activity;
    std::ranges::transform(json["runs"].children(), std::back_inserter(activity.runs), instructionRunFrom);
    activity.running = json["running"].boolean().value_or(!activity.runs.empty() && !activity.runs.front().endedAt);
    for (const Json& day : json["days"].children())
        activity.days[dateFromAnswer(day["date"])] = {day["paid"].integer().value_or(0),
                                                      day["failed"].integer().value_or(0)};
    return activity;
}

QByteArray JobActivity::toJson() const {
    JsonArray runList;
    for (const InstructionRun& run : runs)
        runList.add(instructionRunJson(run));
    JsonArray dayList;
    for (const auto& [date, count] : days)
        dayList.add(JsonObject().add("date", isoText(date)).add("paid", count.paid).add("failed", count.failed));
    return JsonObject().add("running", running).add("runs", runList).add("days", dayList).text();
}

Result<JobActivity> jobActivity(Desk& desk) {
    return desk.read(storedActivity);
}

JobActivity storedActivity(Index& index) {
    return JobActivity::fromJson(Json::parseOrMissing(index.fact(ActivityFact)));
}

void storeActivity(Index& index, const JobActivity& activity) {
    if (const QByteArray json = activity.toJson(); json != index.fact(ActivityFact)) {
        index.setFact(ActivityFact, json);
        index.touch();
    }
}

Chart paidAndFailedChart(const JobActivity& activity, const client::Server& server, Instant now) {
    using namespace std::chrono_literals;
    const bool onEngine = server.account.kind == client::ServerKind::Engine;
    const QDate last = onEngine ? server.settings.businessDate : wallTime(now, server.account.timeZone).date();
    const auto noonOf = [](QDate date) { return Instant(std::chrono::days(QDate(1970, 1, 1).daysTo(date))) + 12h; };
    Chart chart{.queue = Queue::Instructions,
                .title = Text::tr("Paid and failed by day"),
                .basis = onEngine ? Text::tr("By due date. One that failed and was paid later counts in both.")
                                  : Text::tr("By the calendar day of the run."),
                .buckets =
                    Buckets({30 * 24h, 24h}, noonOf(last.isValid() ? last : QDate(1970, 1, 1)), QTimeZone::utc()),
                .timeTerm = "due"};
    const std::vector<int> none(size_t(chart.slotCount()));
    chart.series = {{Text::tr("Paid"), Tone::Good, "state:any", none},
                    {Text::tr("Failed or missed"), Tone::Bad, "state:any", none}};
    for (const auto& [date, count] : activity.days) {
        if (const std::optional<int> slot = chart.buckets.find(noonOf(date))) {
            chart.series[0].cases[*slot] = int(count.paid);
            chart.series[1].cases[*slot] = int(count.failed);
        }
    }
    return chart;
}

Result<std::vector<RepeatFailure>> repeatFailures(Desk& desk) {
    return desk.read([](Index& index) {
        std::map<qint64, RepeatFailure> byInstruction;
        for (const Case& each : index.cases().all()) {
            if (each.queue != Queue::Instructions || each.standing == Standing::Forgotten || instructionOf(each) == 0)
                continue;
            RepeatFailure& repeat = byInstruction[instructionOf(each)];
            ++repeat.dates;
            if (each.standing == Standing::Open) {
                ++repeat.unpaid;
                repeat.owed[each.currency] += each.amount.value_or(Amount());
            }
            if (each.effectiveDate > repeat.last)
                repeat = {instructionOf(each), each.subject, each.customer,      repeat.dates,
                          repeat.unpaid,       repeat.owed,  each.effectiveDate, each.causeTitle};
        }
        std::vector<RepeatFailure> repeats;
        for (auto& [id, repeat] : byInstruction) {
            if (repeat.dates > 1)
                repeats.push_back(std::move(repeat));
        }
        std::ranges::stable_sort(repeats, std::greater(),
                                 [](const RepeatFailure& each) { return std::pair(each.dates, each.unpaid); });
        return repeats;
    });
}

} // namespace redrive::desk
