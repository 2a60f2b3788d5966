#pragma once

#include <QString>

#include <deque>
#include <optional>

namespace redrive::desk {

/// Decides when failures have piled up enough to stop a run.
class Brake {
public:
    static constexpr int TrialSize = 10;

    explicit Brake(bool trial) : m_trialLeft(trial ? TrialSize : 0) {}

    void count(bool failed);
    /// How many requests may leave before the trial is judged; nothing once it has been.
    [[nodiscard]] std::optional<int> trialLeft() const {
        return m_trialLeft > 0 ? std::optional(m_trialLeft) : std::nullopt;
    }
    /// Why the run must stop; empty while it may go on.
    [[nodiscard]] const QString& stopReason() const { return m_stopReason; }

private:
    int m_trialLeft;
    std::deque<bool> m_recent;
    int m_recentFailures = 0;
    QString m_stopReason;
};

} // namespace redrive::desk
