#pragma once

#include <QtGlobal>

#include <chrono>
#include <functional>
#include <map>
#include <mutex>
#include <vector>

namespace redrive::engine::flows {

/// The callers who wait for a transaction to settle. Each is told once, and holds no thread. Any thread may use it.
class Watchers {
public:
    using SteadyTime = std::chrono::steady_clock::time_point;

    /// `tell` runs under a lock, so it only hands work on.
    void add(qint64 transaction, SteadyTime deadline, std::function<void()> tell);
    void tell(const std::vector<qint64>& transactions);
    /// Tells those whose time is up, and returns the next deadline.
    SteadyTime tellOverdue(SteadyTime now);
    [[nodiscard]] std::vector<qint64> watched();
    /// Tells all, and from now on each new one at once.
    void close();

private:
    using ByDeadline = std::multimap<SteadyTime, std::pair<qint64, std::function<void()>>>;

    std::mutex m_mutex;
    ByDeadline m_byDeadline;
    std::multimap<qint64, ByDeadline::iterator> m_byTransaction;
    bool m_closed = false;
};

} // namespace redrive::engine::flows
