#pragma once

#include "core/engine/Answer.h"
#include "core/engine/replies/Health.h"
#include "core/engine/replies/kafka/Broker.h"

namespace redrive::engine::replies {

/// Checks Kafka and the steps' targets at the start and then every half minute, and logs what changes.
class Doctor {
public:
    Doctor(const Configuration& configuration, Broker& broker, Clock clock);

    /// Answers with the last report, or with one begun after this call. It does not block.
    void report(bool fresh, Respond respond);

private:
    void serve(const std::stop_token& stop);
    [[nodiscard]] HealthChecks examine(const std::stop_token& stop);
    void logChanges(const HealthChecks& checks);

    const Configuration& m_configuration;
    Broker& m_broker;
    Clock m_clock;
    QSet<QString> m_failing;
    std::mutex m_mutex;
    std::condition_variable_any m_asked;
    QByteArray m_report;
    std::vector<Respond> m_waiting;
    std::jthread m_thread;
};

} // namespace redrive::engine::replies
