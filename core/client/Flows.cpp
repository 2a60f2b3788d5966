#include "core/client/Flows.h"

#include "core/client/Api.h"

namespace redrive::client {

namespace {

Duration secondsIn(const Json& value) {
    return Duration(qRound64(value.text().toDouble() * 1000));
}

FlowStep flowStepOf(const Json& item) {
    FlowStep step{item["name"].text(), item["summary"].text(), item["scope"].text(), secondsIn(item["timeout"])};
    for (const Json& each : item["rules"].children()) {
        FaultRule rule{each["when"].text(), each["then"].text(), each["worstCase"].text(), each["policy"].text(),
                       each["line"].integer().value_or(0)};
        if (const std::optional<qint64> count = each["calls"].integer();
            count && *count <= std::numeric_limits<int>::max())
            rule.callCount = int(*count);
        rule.waiting = secondsIn(each["seconds"]);
        for (const Json& call : each["timeline"].children())
            rule.calls.push_back({secondsIn(call["at"]), call["kind"].text()});
        step.rules.push_back(std::move(rule));
    }
    return step;
}

} // namespace

Result<std::vector<Flow>> readFlows(Api& api) {
    return api.get("/recovery/flows").transform([](const Json& answer) {
        std::vector<Flow> flows;
        for (const Json& item : answer.children()) {
            Flow& flow = flows.emplace_back(Flow{item["name"].text(), item["policyFile"].text()});
            std::ranges::transform(item["steps"].children(), std::back_inserter(flow.steps), flowStepOf);
            for (const Json& warning : item["warnings"].children())
                flow.warnings << warning.text();
        }
        return flows;
    });
}

} // namespace redrive::client
