#include "app/ctl/Terminal.h"
#include "app/ctl/Verb.h"
#include "core/domain/Json.h"
#include "core/domain/Text.h"
#include "core/engine/policies/Report.h"

#include <QFileInfo>

namespace redrive::ctl {

namespace {

using namespace engine::policies;

/// "●──○───○": a full dot for a try, and a hollow one for a step's own retry.
QString drawnTimeline(const std::vector<Json>& beats) {
    constexpr int Width = 64;
    const double last = beats.back()["at"].text().toDouble();
    QString line(Width + 1, u'─');
    for (const Json& beat : beats) {
        QChar& place = line[last > 0 ? qRound(beat["at"].text().toDouble() / last * Width) : 0];
        place = beat["kind"].text() == "step" && place != u'●' ? u'○' : u'●';
    }
    return line;
}

void printRule(const Json& rule) {
    constexpr size_t MostTimes = 24;
    printLine(Text::tr("  %1 (line %2)").arg(rule["when"].text(), rule["line"].text()));
    printLine("    " + rule["then"].text());
    const std::vector<Json> beats = rule["timeline"].children();
    if (beats.size() < 2)
        return;
    QStringList times;
    for (size_t place = 0; place < std::min(beats.size(), MostTimes); ++place)
        times << beats[place]["at"].text();
    printLine("    " + drawnTimeline(beats));
    printLine(Text::tr("    Calls at %1%2 s. %3.")
                  .arg(times.join(", "), beats.size() > MostTimes ? ", …" : "", rule["worstCase"].text()));
}

/// Oracle keeps composite.xml beside the policies.
Result<Composite> compositeFor(const Arguments& arguments) {
    const QString beside = QFileInfo(arguments.text("file")).path() + "/composite.xml";
    if (!arguments.has("--composite") && !QFileInfo::exists(beside))
        return Composite{};
    return readComposite(arguments.text("--composite", beside));
}

Result<Exit> checkPolicies(const Arguments& arguments) {
    const Result<FaultPolicies> policies = readFaultPolicies(arguments.text("file"), arguments.text("--bindings"));
    const Result<Composite> composite =
        policies.and_then([&](const FaultPolicies&) { return compositeFor(arguments); });
    if (!composite)
        return fail(composite.error());
    const std::vector<RetryingStep> steps = retryingSteps(*composite);
    const JsonArray described = describePolicies(*policies, steps);
    const QStringList warnings = warningsOn(*policies, steps) + warningsOn(*composite);
    if (arguments.has("--json")) {
        printJson(JsonObject().add("policies", described).add("warnings", JsonArray::of(warnings)).text());
        return Exit::Done;
    }
    for (const Json& policy : Json::parseOrMissing(described.text()).children()) {
        printLine(Text::tr("Policy %1").arg(policy["id"].text()));
        std::ranges::for_each(policy["rules"].children(), printRule);
        printLine();
    }
    printLine(countText(warnings.size(), Text::tr("warning"), Text::tr("warnings")) + (warnings.isEmpty() ? '.' : ':'));
    for (const QString& warning : warnings)
        printLine("  " + warning);
    return Exit::Done;
}

} // namespace

Verbs policyVerbs() {
    return {{"policy check",
             "Say what a fault-policies.xml does, and warn about its mistakes; needs no server",
             {{"file", "The fault-policies.xml", Option::Kind::Required},
              {"--bindings", "Its fault-bindings.xml"},
              {"--composite", "The composite.xml with the steps' own retries; the one beside the file, unless given"},
              {"--json", "Print one JSON value", Option::Kind::Flag}},
             checkPolicies}};
}

} // namespace redrive::ctl
