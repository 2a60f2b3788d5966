#pragma once

#include "core/engine/flows/Task.h"
#include "core/engine/flows/Template.h"
#include "core/engine/policies/Policy.h"

namespace redrive::engine::flows {

/// The scope of the steps that run only for a caught fault. No step can have this name.
inline const QString ErrorScope = QStringLiteral("(error)");

struct Step {
    QString name;
    /// "http", "ledger", "split" or "join", and what it does in a line with no secret in it.
    QString kind;
    QString summary;
    std::shared_ptr<const Task> task;
    /// Who runs it: empty for the flow's own transactions, a split's name for its children, or ErrorScope.
    QString scope;

    policies::RetrySchedule retry;
    /// How long one call may take, and how many may be under way.
    Duration timeout{};
    int atOnce = 0;

    /// Empty for any status.
    QStringList whenStatus;
    QString setStatus;
    QString skipUntil;
    /// The path in the answer, by field name.
    QMap<QString, QString> addFields;
    bool awaitsReply = false;
    /// Of a split.
    bool failSiblings = false;

    [[nodiscard]] bool runsFor(const QString& status) const {
        return whenStatus.isEmpty() || whenStatus.contains(status);
    }
};

/// What becomes of a fault that no policy takes, or that is rethrown.
struct ErrorHandling {
    enum class Then { Park, Retry, Continue, Abort };
    /// The flow that handles it; empty for this flow's own error steps.
    QString flow;
    Then then = Then::Park;
};

struct Flow {
    QString name;
    std::vector<Step> steps;
    std::optional<Template> orderKey;
    policies::FaultPolicies policies;
    policies::Composite composite;
    /// After a policy's retries with no failure action.
    policies::RetrySchedule recovery;
    std::optional<ErrorHandling> onError;

    [[nodiscard]] const Step* step(const QString& stepName) const;
    /// The first step of a scope that comes after `after`, or from the start; null if there is none.
    [[nodiscard]] const Step* next(const QString& scope, const Step* after = nullptr) const;
    [[nodiscard]] QStringList stepNames(const QString& scope) const;
    /// A step that may have had its effect on this transaction, and that the flow no longer has. It may be here
    /// under another name, whose key would be new. Null if there is none.
    [[nodiscard]] const StepRecord* lostStepOf(const Transaction& transaction) const;
    /// Fails, naming the steps that there are, unless the scope has a step of this name.
    [[nodiscard]] Result<const Step*> stepIn(const QString& scope, const QString& stepName) const;
};

} // namespace redrive::engine::flows
