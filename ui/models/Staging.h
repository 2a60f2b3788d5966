#pragma once

#include "core/desk/Plan.h"

#include <map>

namespace redrive::ui {

/// A checker's decisions that are made but not yet sent. They are held by ref, so they survive any refresh or filter.
class Staging {
public:
    void stage(desk::CaseRef ref, desk::Action action);
    /// Takes back the last decision, and names its case; None when there is nothing to take back.
    desk::CaseRef undo();
    /// Forgets the decisions on these cases, and how they came about.
    void forget(const desk::CaseRefs& refs);

    [[nodiscard]] std::optional<desk::Action> decisionOn(desk::CaseRef ref) const;
    [[nodiscard]] int size() const { return int(m_decisions.size()); }
    [[nodiscard]] int count(desk::Action action) const;
    [[nodiscard]] desk::Choices choices() const;

private:
    struct Step {
        desk::CaseRef ref;
        std::optional<desk::Action> before;
    };
    std::map<desk::CaseRef, desk::Action> m_decisions;
    std::vector<Step> m_steps;
};

} // namespace redrive::ui
