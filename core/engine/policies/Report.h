#pragma once

#include "core/engine/policies/Course.h"

#include <QSet>

namespace redrive::engine::policies {

/// A step and its own retries.
struct RetryingStep {
    Origin origin;
    RetrySchedule retry;
};

[[nodiscard]] std::vector<RetryingStep> retryingSteps(const Composite& composite);

/// The actions that some condition can lead to.
[[nodiscard]] QSet<const Action*> usedActions(const Policy& policy);

/// What loads but is probably not meant, each with its file and line.
[[nodiscard]] QStringList warningsOn(const FaultPolicies& policies, const std::vector<RetryingStep>& steps);
[[nodiscard]] QStringList warningsOn(const Composite& composite);

/// Each policy with its actions, and its conditions in plain words. The worst case of a policy includes the
/// retries of the most persistent step that it governs.
[[nodiscard]] JsonArray describePolicies(const FaultPolicies& policies, const std::vector<RetryingStep>& steps);

} // namespace redrive::engine::policies
