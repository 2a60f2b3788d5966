#pragma once

#include "core/engine/flows/Task.h"

#include <bitset>

namespace redrive::engine {
class Section;
}

namespace redrive::engine::flows {

/// What the answers to a step's calls mean, for the step and for its key.
class Answers {
public:
    /// Reads `retryable`, `not_retryable` and `checker_poll`. `secrets` are blanked in whatever is kept of an answer.
    Answers(const Section& step, QByteArrayList secrets);

    /// Notes that a request is about to go under the step's key, and returns that key.
    [[nodiscard]] static QString begin(Transaction& transaction, const QByteArray& request);
    /// Records the call, and says what follows from its end.
    [[nodiscard]] StepResult conclude(StepContext& context, const QString& shown, const CallResult& result) const;
    [[nodiscard]] QByteArray withoutSecrets(QByteArray body) const;

private:
    [[nodiscard]] StepResult judge(const StepContext& context, StepRecord& record, const CallResult& result) const;
    [[nodiscard]] StepResult judgeFailure(const StepContext& context, StepRecord& record,
                                          const CallResult& result) const;
    [[nodiscard]] Wait waitForChecker(const StepContext& context) const;

    static constexpr int Statuses = 1000;
    std::bitset<Statuses> m_retryable;
    Duration m_checkerPoll;
    QByteArrayList m_secrets;
};

} // namespace redrive::engine::flows
