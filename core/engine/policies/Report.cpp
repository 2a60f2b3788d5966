#include "core/engine/policies/Report.h"

#include "core/domain/Text.h"
#include "core/engine/config/Section.h"

namespace redrive::engine::policies {

namespace {

std::vector<Reference> nextActions(const Action& action) {
    std::vector<Reference> next{action.onFailure, action.onSuccess, action.defaultAction};
    std::ranges::copy(action.returnValues, std::back_inserter(next));
    std::erase_if(next, [](const Reference& reference) { return reference.id.isEmpty(); });
    return next;
}

QSet<const Action*> reachedFrom(const Policy& policy, std::vector<Reference> open) {
    QSet<const Action*> reached;
    while (!open.empty()) {
        const Action* action = policy.action(open.back().id);
        open.pop_back();
        if (action && !reached.contains(action)) {
            reached.insert(action);
            std::ranges::copy(nextActions(*action), std::back_inserter(open));
        }
    }
    return reached;
}

const RetryingStep* mostPersistent(const FaultPolicies& policies, const Policy& policy,
                                   const std::vector<RetryingStep>& steps) {
    const RetryingStep* most = nullptr;
    for (const RetryingStep& step : steps) {
        if (step.retry.count > (most ? most->retry.count : 0) &&
            std::ranges::contains(policies.boundTo(step.origin), &policy))
            most = &step;
    }
    return most;
}

class Inspection {
public:
    Inspection(const Policy& policy, const RetryingStep* step) : m_policy(policy), m_step(step) {}

    std::multimap<qint64, QString> run() {
        if (m_policy.conditions.empty())
            warn(m_policy.line, Text::tr("The policy \"%1\" has no conditions, so it never applies.").arg(m_policy.id));
        for (const Condition& condition : m_policy.conditions)
            inspect(condition);
        const QSet<const Action*> used = usedActions(m_policy);
        for (const Action& action : m_policy.actions) {
            inspectReferences(action);
            // Editors leave unused actions behind, which do no harm.
            if (used.contains(&action))
                inspectUsed(action);
        }
        return m_warnings;
    }

private:
    void inspect(const Condition& condition) {
        const bool raised = QStringList{RemoteFault, BindingFault, RuntimeFault}.contains(condition.name) &&
                            (condition.space.isEmpty() || condition.space == SystemFaults);
        if (!condition.writtenName.isEmpty() && !raised && condition.space != RejectedMessages)
            warn(condition.line, Text::tr("No step raises %1, so this condition never applies. Steps raise Oracle's "
                                          "remoteFault, bindingFault and runtimeFault.")
                                     .arg(condition.writtenName));
        needAction(condition.action);
        for (const Reference& alert : condition.alerts) {
            if (!m_policy.alerts.contains(alert.id))
                warn(alert.line, Text::tr("Dangling reference: the alert \"%1\" is not defined.").arg(alert.id));
            else if (m_policy.alerts[alert.id] != "log")
                warn(alert.line, Text::tr("The alert \"%1\" is logged, and not sent by %2.")
                                     .arg(alert.id, m_policy.alerts[alert.id]));
        }
    }

    void inspectReferences(const Action& action) {
        if (m_policy.action(action.id) != &action)
            warn(action.line, Text::tr("The action \"%1\" is defined twice; the first counts.").arg(action.id));
        for (const Reference& next : nextActions(action))
            needAction(next);
        if (const Reference& set = action.propertySet; !set.id.isEmpty() && !m_policy.propertySets.contains(set.id))
            warn(set.line, Text::tr("Dangling reference: the property set \"%1\" is not defined.").arg(set.id));
    }

    void inspectUsed(const Action& action) {
        const auto say = [&](const QString& text) { warn(action.line, text.arg(action.id)); };
        if (reachedFrom(m_policy, nextActions(action)).contains(&action))
            say(Text::tr("The action \"%1\" leads back to itself. The loop is cut short, and a person is asked."));
        if (action.kind != Action::Kind::Retry)
            return;
        if (action.retry.count == RetrySchedule::Unlimited)
            say(Text::tr("Unlimited retries: \"%1\" never gives up, so no person is ever asked."));
        if (action.onFailure.id.isEmpty())
            say(Text::tr("The retry \"%1\" has no failure action (retryFailureAction). When it is used up the "
                         "instance stays open.faulted, and automatic recovery calls again."));
        if (const Action* next = m_policy.action(action.onFailure.id); next && next->kind == Action::Kind::Retry)
            say(Text::tr("Nested retries: the failure action of \"%1\" is another retry."));
        if (const Action* next = m_policy.action(action.onSuccess.id); next && next->kind != Action::Kind::Java)
            say(Text::tr("The success action of \"%1\" is not a javaAction, so it does nothing."));
        if (m_step && action.retry.count > 0)
            warn(action.line,
                 Text::tr("Nested retries: %1 has %2 of its own inside each of the %3 of \"%4\".")
                     .arg(m_step->origin.name, countText(m_step->retry.count, Text::tr("retry"), Text::tr("retries")),
                          countText(qint64(action.retry.count) + 1, Text::tr("try"), Text::tr("tries")), action.id));
    }

    void needAction(const Reference& reference) {
        if (!m_policy.action(reference.id))
            warn(reference.line, Text::tr("Dangling reference: the action \"%1\" is not defined. A fault that gets "
                                          "there waits for a person.")
                                     .arg(reference.id));
    }

    void warn(qint64 line, const QString& text) { m_warnings.emplace(line, text); }

    const Policy& m_policy;
    const RetryingStep* m_step;
    std::multimap<qint64, QString> m_warnings;
};

JsonObject describeAction(const Action& action) {
    JsonObject json;
    json.add("kind", action.elementName());
    if (action.kind == Action::Kind::Retry) {
        json.add("count", action.retry.count).add("interval", secondsJson(action.retry.interval));
        json.add("exponential", action.retry.backoff > 1);
        json.addPresent("failureAction", action.onFailure.id).addPresent("successAction", action.onSuccess.id);
    }
    return json.addPresent("className", action.className).addPresent("defaultAction", action.defaultAction.id);
}

} // namespace

std::vector<RetryingStep> retryingSteps(const Composite& composite) {
    std::vector<RetryingStep> steps;
    for (const auto& [name, endpoint] : composite.references.asKeyValueRange())
        steps.push_back({{Binding::Level::Reference, name}, endpoint.retry});
    return steps;
}

QSet<const Action*> usedActions(const Policy& policy) {
    std::vector<Reference> named;
    std::ranges::transform(policy.conditions, std::back_inserter(named), &Condition::action);
    return reachedFrom(policy, named);
}

QStringList warningsOn(const FaultPolicies& policies, const std::vector<RetryingStep>& steps) {
    QStringList warnings;
    for (const Policy& policy : policies.policies) {
        if (policies.policy(policy.id) != &policy)
            warnings << located(policies.file, policy.line,
                                Text::tr("The policy \"%1\" is defined twice; the first counts.").arg(policy.id));
        for (const auto& [line, text] : Inspection(policy, mostPersistent(policies, policy, steps)).run())
            warnings << located(policies.file, line, text);
    }
    for (const Binding& binding : policies.bindings) {
        if (!policies.policy(binding.policy.id))
            warnings << located(
                policies.bindingsFile, binding.policy.line,
                Text::tr("Dangling reference: the policy \"%1\" is not defined.").arg(binding.policy.id));
    }
    return warnings;
}

QStringList warningsOn(const Composite& composite) {
    QStringList warnings;
    for (const auto* endpoints : {&composite.references, &composite.services}) {
        for (const auto& [name, endpoint] : endpoints->asKeyValueRange()) {
            if (endpoint.retry.count == RetrySchedule::Unlimited)
                warnings << located(composite.file, endpoint.line,
                                    Text::tr("Unlimited retries: %1 never gives up.").arg(name));
        }
    }
    return warnings;
}

JsonArray describePolicies(const FaultPolicies& policies, const std::vector<RetryingStep>& steps) {
    JsonArray all;
    for (const Policy& policy : policies.policies) {
        JsonObject actions;
        for (const Action& action : policy.actions) {
            if (policy.action(action.id) == &action)
                actions.add(action.id.toUtf8(), describeAction(action));
        }
        const RetryingStep* step = mostPersistent(policies, policy, steps);
        JsonArray rules;
        for (const Condition& condition : policy.conditions)
            rules.add(
                courseOf(policy, condition, {step ? step->retry : RetrySchedule{}}).json().add("line", condition.line));
        all.add(JsonObject()
                    .add("id", policy.id)
                    .add("conditions", policy.conditions.size())
                    .add("actions", actions)
                    .add("rules", rules));
    }
    return all;
}

} // namespace redrive::engine::policies
