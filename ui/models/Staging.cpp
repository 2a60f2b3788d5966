#include "ui/models/Staging.h"

namespace redrive::ui {

void Staging::stage(desk::CaseRef ref, desk::Action action) {
    if (decisionOn(ref) == action)
        return;
    m_steps.push_back({ref, decisionOn(ref)});
    m_decisions[ref] = action;
}

desk::CaseRef Staging::undo() {
    if (m_steps.empty())
        return desk::CaseRef::None;
    const Step step = m_steps.back();
    m_steps.pop_back();
    if (step.before)
        m_decisions[step.ref] = *step.before;
    else
        m_decisions.erase(step.ref);
    return step.ref;
}

void Staging::forget(const desk::CaseRefs& refs) {
    for (const desk::CaseRef ref : refs)
        m_decisions.erase(ref);
    std::erase_if(m_steps, [this](const Step& step) { return !m_decisions.contains(step.ref); });
}

std::optional<desk::Action> Staging::decisionOn(desk::CaseRef ref) const {
    const auto found = m_decisions.find(ref);
    return found == m_decisions.end() ? std::nullopt : std::optional(found->second);
}

int Staging::count(desk::Action action) const {
    return int(
        std::ranges::count_if(m_decisions, [action](const auto& decision) { return decision.second == action; }));
}

desk::Choices Staging::choices() const {
    desk::Choices choices;
    for (const auto& [ref, action] : m_decisions)
        choices.push_back({ref, action});
    return choices;
}

} // namespace redrive::ui
