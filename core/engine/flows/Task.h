#pragma once

#include "core/domain/Json.h"
#include "core/engine/flows/Call.h"
#include "core/engine/flows/Transaction.h"

namespace redrive::engine {
class WriteScope;
}

namespace redrive::engine::flows {

class TransactionStore;
struct Flow;
struct Step;

/// What a task is given. Its changes to the transaction, and whatever it writes, are saved when it returns.
struct StepContext {
    /// Why the task is run: to begin, because its call has ended, or because its wait has.
    enum class Cue { Start, Answer, Wake };

    WriteScope& scope;
    TransactionStore& store;
    const Flow& flow;
    const Step& step;
    Transaction& transaction;
    Cue cue = Cue::Start;
    /// With Cue::Answer: what the call showed of itself, and how it ended.
    QString shownCall;
    const CallResult* answer = nullptr;
};

struct Done {
    /// What the step's `add_fields` read from.
    QByteArray answer;
    /// A later step to skip to. An unknown name fails the step.
    QString skipUntil;
};

struct Failed {
    enum class Next {
        Retry,  ///< The step's own retries, and then the policy.
        Policy, ///< Straight to the policy.
        Person, ///< Nothing automatic can help, or is safe.
    };
    policies::Fault fault;
    Next next = Next::Policy;
    Duration retryAfter{};
};

/// Holds no thread, and survives a restart. The task runs again with Cue::Wake at `until`, or on Monitor::resume.
struct Wait {
    std::optional<Instant> until;
    bool forChecker = false;
};

using StepResult = std::variant<Done, Failed, Call, Wait>;

/// What a step does. A task keeps no state of its own, runs on the writer's thread and never blocks: to reach
/// outside it returns a Call. It may run again after a rollback or a crash.
class Task {
public:
    Task() = default;
    virtual ~Task() = default;
    Q_DISABLE_COPY_MOVE(Task)

    [[nodiscard]] virtual bool shouldRun(const Transaction&) const { return true; }
    [[nodiscard]] virtual StepResult run(StepContext& context) const = 0;
    /// The addresses that it calls, for the health check.
    [[nodiscard]] virtual std::vector<HttpCall> destinations() const { return {}; }
};

/// A failure that only another payload, or another configuration, can mend.
[[nodiscard]] inline Failed cannotRun(const QString& code, const QString& message) {
    return {{policies::RuntimeFault, code, message}};
}

/// The step's effect is that of a payload which has since been edited.
[[nodiscard]] inline Failed editNotApplied(const QString& message, int status = 0) {
    return {{policies::BindingFault, "edit.not.applied", message, status}, Failed::Next::Person};
}

} // namespace redrive::engine::flows
