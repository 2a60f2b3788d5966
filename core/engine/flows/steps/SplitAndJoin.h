#pragma once

#include "core/engine/flows/Task.h"

namespace redrive::engine::flows {

/// Starts a child for each item of a list in the payload. The children run the steps up to the join.
class SplitStep : public Task {
public:
    static constexpr qsizetype MostChildren = 10'000;

    explicit SplitStep(QString list) : m_list(std::move(list)) {}
    [[nodiscard]] StepResult run(StepContext& context) const override;

private:
    QString m_list;
};

/// Waits until every child of its split has ended.
class JoinStep : public Task {
public:
    explicit JoinStep(QString split) : m_split(std::move(split)) {}
    [[nodiscard]] StepResult run(StepContext& context) const override;

private:
    QString m_split;
};

} // namespace redrive::engine::flows
