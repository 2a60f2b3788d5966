#pragma once

#include "core/engine/flows/Flow.h"
#include "core/engine/flows/steps/Answers.h"

namespace redrive::engine {
struct CommandType;
}

namespace redrive::engine::flows {

/// Runs a command on the engine's own ledger, in the same commit as the step's end.
class LedgerStep : public Task {
public:
    LedgerStep(const Section& settings, Step& step);
    [[nodiscard]] StepResult run(StepContext& context) const override;

private:
    const CommandType* m_type = nullptr;
    std::optional<Template> m_target;
    std::optional<Template> m_body;
    Answers m_answers;
};

} // namespace redrive::engine::flows
