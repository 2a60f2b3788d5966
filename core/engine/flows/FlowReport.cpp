#include "core/engine/flows/FlowReport.h"

#include "core/domain/Text.h"
#include "core/engine/config/Section.h"
#include "core/engine/policies/Report.h"

namespace redrive::engine::flows {

using namespace policies;

namespace {

Origin originOf(const Flow& flow, const Step& step) {
    return {Binding::Level::Reference, step.name, flow.name};
}

/// The conditions that a fault of the step can meet, in the order in which they are tried.
JsonArray rulesOf(const Flow& flow, const Step& step) {
    JsonArray rules;
    QSet<QString> open{RemoteFault, BindingFault, RuntimeFault};
    for (const Policy* policy : flow.policies.boundTo(originOf(flow, step))) {
        for (const Condition& condition : policy->conditions) {
            const bool any = condition.writtenName.isEmpty();
            if (open.isEmpty() || !(any || open.contains(condition.name)))
                continue;
            const Course course = courseOf(*policy, condition, {step.retry, flow.recovery});
            rules.add(course.json().add("policy", policy->id).add("line", condition.line));
            if (!condition.test)
                open.removeIf([&](const QString& name) { return any || name == condition.name; });
        }
    }
    const QString ending =
        flow.onError ? Text::tr("Hand the fault to the flow's error handler.") : Text::tr("Wait for a person.");
    if (!open.isEmpty())
        rules.add(courseWithoutPolicy(open.contains(RemoteFault) ? step.retry : RetrySchedule{}, ending).json());
    return rules;
}

/// Flows can share a bindings file, and hand statuses to each other, so a name may be any flow's.
QStringList warningsOnNames(const Flow& flow, const Configuration& configuration) {
    QSet<QString> flows;
    QSet<QString> steps;
    QSet<QString> statuses{QString()};
    for (const Flow& each : configuration.flows) {
        flows << each.name;
        for (const Step& step : each.steps) {
            steps << step.name;
            statuses << step.setStatus;
        }
    }
    QStringList warnings;
    for (const Binding& binding : flow.policies.bindings) {
        const bool ofStep = binding.level == Binding::Level::Reference;
        for (const QString& name : binding.names) {
            if (ofStep ? !steps.contains(name) : binding.level == Binding::Level::Component && !flows.contains(name))
                warnings << located(flow.policies.bindingsFile, binding.policy.line,
                                    (ofStep ? Text::tr("Dangling reference: there is no step \"%1\".")
                                            : Text::tr("Dangling reference: there is no flow \"%1\"."))
                                        .arg(name));
        }
    }
    for (const Step& step : flow.steps) {
        for (const QString& status : step.whenStatus) {
            if (!statuses.contains(status))
                warnings << Text::tr("The step %1 of %2 runs for the status \"%3\", which no step sets.")
                                .arg(step.name, flow.name, status);
        }
    }
    if (flow.orderKey && flow.orderKey->withFieldsAs("0") == flow.orderKey->withFieldsAs("1"))
        warnings
            << Text::tr(
                   "The order key of %1 has no field such as {account}, so all of its transactions run one at a time.")
                   .arg(flow.name);
    return warnings;
}

} // namespace

QStringList warningsOn(const Flow& flow, const Configuration& configuration) {
    std::vector<RetryingStep> steps;
    QStringList warnings = warningsOnNames(flow, configuration);
    for (const Step& step : flow.steps) {
        steps.push_back({originOf(flow, step), step.retry});
        if (step.retry.count == RetrySchedule::Unlimited && !flow.composite.references.contains(step.name))
            warnings << Text::tr("Unlimited retries: the step %1 of %2 never gives up.").arg(step.name, flow.name);
    }
    for (const Policy& policy : flow.policies.policies) {
        const QSet<const Action*> used = usedActions(policy);
        for (const Action& action : policy.actions) {
            if (used.contains(&action) && action.kind == Action::Kind::Java &&
                !configuration.programs.contains(action.className))
                warnings << located(
                    flow.policies.file, action.line,
                    Text::tr("No program is configured for %1, so its default action is taken.").arg(action.className));
        }
    }
    return policies::warningsOn(flow.policies, steps) + policies::warningsOn(flow.composite) + warnings;
}

JsonObject describe(const Step& step) {
    return JsonObject()
        .add("name", step.name)
        .add("kind", step.kind)
        .add("summary", step.summary)
        .add("scope", step.scope);
}

JsonObject describe(const Flow& flow, const Configuration& configuration) {
    JsonArray steps;
    for (const Step& step : flow.steps)
        steps.add(describe(step).add("timeout", secondsJson(step.timeout)).add("rules", rulesOf(flow, step)));
    JsonObject json;
    json.add("name", flow.name).addPresent("policyFile", flow.policies.file).add("steps", steps);
    return json.add("warnings", JsonArray::of(warningsOn(flow, configuration)));
}

} // namespace redrive::engine::flows
