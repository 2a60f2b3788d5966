#include "core/engine/policies/Policy.h"

namespace redrive::engine::policies {

QStringList Action::elementNames() {
    return {"retry",      "humanIntervention", "abort",    "rethrowFault", "replayScope",
            "javaAction", "fileAction",        "invokeWS", "enqueue"};
}

bool Condition::matches(const Fault& fault) const {
    const bool named = name == fault.name && (space.isEmpty() || space == fault.space);
    return (writtenName.isEmpty() || named) && (!test || test(fault));
}

const Action* Policy::action(const QString& actionId) const {
    const auto found = std::ranges::find(actions, actionId, &Action::id);
    return found == actions.end() ? nullptr : &*found;
}

const Policy* FaultPolicies::policy(const QString& id) const {
    const auto found = std::ranges::find(policies, id, &Policy::id);
    return found == policies.end() ? nullptr : &*found;
}

std::vector<const Policy*> FaultPolicies::boundTo(const Origin& origin) const {
    using enum Binding::Level;
    std::vector<const Policy*> bound;
    if (bindingsFile.isEmpty())
        std::ranges::transform(policies, std::back_inserter(bound), [](const Policy& each) { return &each; });
    for (const Binding::Level level : {origin.level, Component, Composite}) {
        for (const Binding& binding : bindings) {
            const bool applies =
                binding.level == level &&
                (level == Composite || binding.names.contains(level == Component ? origin.flow : origin.name));
            if (const Policy* found = applies ? policy(binding.policy.id) : nullptr)
                bound.push_back(found);
        }
    }
    return bound;
}

std::optional<Match> FaultPolicies::match(const Origin& origin, const Fault& fault) const {
    for (const Policy* bound : boundTo(origin)) {
        for (const Condition& condition : bound->conditions) {
            if (condition.matches(fault))
                return Match{bound, &condition};
        }
    }
    return std::nullopt;
}

} // namespace redrive::engine::policies
