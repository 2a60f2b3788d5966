#pragma once

#include "core/domain/Time.h"

#include <QStringList>

#include <optional>
#include <vector>

namespace redrive::client {

class Api;

/// What becomes of one kind of fault at a step, in the engine's words.
struct FaultRule {
    struct Call {
        Duration at{};
        QString kind; ///< "first", "step", "policy", "recovery" or "replay".
        bool operator==(const Call&) const = default;
    };
    QString when;
    QString then;
    QString worstCase;
    /// Empty where no policy applies.
    QString policy;
    qint64 line = 0;
    /// Of the worst case; nothing if it has no end.
    std::optional<int> callCount;
    Duration waiting{};
    /// Its first calls.
    std::vector<Call> calls;
    bool operator==(const FaultRule&) const = default;
};

struct FlowStep {
    QString name;
    QString summary;
    /// Empty for the flow's own transactions; otherwise its split, or the mark of the error steps.
    QString scope;
    Duration timeout{};
    std::vector<FaultRule> rules;
    bool operator==(const FlowStep&) const = default;
};

struct Flow {
    QString name;
    QString policyFile;
    std::vector<FlowStep> steps;
    QStringList warnings;
    bool operator==(const Flow&) const = default;
};

/// The engine's configured flows.
[[nodiscard]] Result<std::vector<Flow>> readFlows(Api& api);

} // namespace redrive::client
