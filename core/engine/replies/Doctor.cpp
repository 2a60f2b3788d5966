#include "core/engine/replies/Doctor.h"

namespace redrive::engine::replies {

using namespace std::chrono_literals;

Doctor::Doctor(const Configuration& configuration, Broker& broker, Clock clock)
    : m_configuration(configuration), m_broker(broker), m_clock(std::move(clock)),
      m_thread([this](const std::stop_token& stop) { serve(stop); }) {}

void Doctor::report(bool fresh, Respond respond) {
    const std::lock_guard lock(m_mutex);
    if (!fresh && !m_report.isEmpty())
        return respond({200, m_report});
    m_waiting.push_back(std::move(respond));
    m_asked.notify_one();
}

void Doctor::serve(const std::stop_token& stop) {
    std::unique_lock lock(m_mutex);
    while (!stop.stop_requested()) {
        const std::vector<Respond> waiting = std::exchange(m_waiting, {});
        lock.unlock();
        const HealthChecks checks = examine(stop);
        if (!stop.stop_requested())
            logChanges(checks);
        lock.lock();
        m_report = describeHealth(checks, m_clock());
        for (const Respond& respond : waiting)
            respond({200, m_report});
        m_asked.wait_for(lock, stop, 30s, [this] { return !m_waiting.empty(); });
    }
}

HealthChecks Doctor::examine(const std::stop_token& stop) {
    HealthChecks checks = checkTargets(m_configuration, stop);
    if (m_broker.settings().channels.empty() || stop.stop_requested())
        return checks;
    const auto survey = std::make_shared<std::promise<Survey>>();
    m_broker.inspect([survey](const Survey& made) { survey->set_value(made); });
    const HealthChecks kafka = checkKafka(survey->get_future().get(), m_broker.settings());
    checks.insert(checks.begin(), kafka.begin(), kafka.end());
    return checks;
}

void Doctor::logChanges(const HealthChecks& checks) {
    for (const HealthCheck& check : checks) {
        const QString name = check.kind + ' ' + check.subject;
        const bool wasFailing = m_failing.remove(name);
        if (check.level == HealthCheck::Level::Failed)
            m_failing.insert(name);
        if (check.level == HealthCheck::Level::Failed && !wasFailing)
            qWarning("Health of %s: %s %s", qUtf8Printable(name), qUtf8Printable(check.detail),
                     qUtf8Printable(check.advice));
        else if (check.level != HealthCheck::Level::Failed && wasFailing)
            qInfo("Health of %s: %s", qUtf8Printable(name), qUtf8Printable(check.detail));
    }
}

} // namespace redrive::engine::replies
