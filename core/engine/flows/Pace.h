#pragma once

#include <QHash>

#include <chrono>
#include <cmath>

namespace redrive::engine::flows {

struct Step;

/// How many calls a second each step ends while it has any under way, judged by about the last quarter of a second.
class Pace {
public:
    using SteadyTime = std::chrono::steady_clock::time_point;

    /// `underWay` is how many calls each step has had out since the last time.
    void advanceTo(SteadyTime now, const QHash<const Step*, int>& underWay) {
        constexpr double Memory = 0.25;
        const double kept = std::exp(-std::chrono::duration<double>(now - std::exchange(m_at, now)).count() / Memory);
        for (const auto& [step, calls] : underWay.asKeyValueRange()) {
            Recent& recent = m_recent[step];
            recent.calls *= kept;
            recent.busySeconds = recent.busySeconds * kept + (calls > 0 ? (1 - kept) * Memory : 0);
        }
    }
    void count(const Step* step) { ++m_recent[step].calls; }
    [[nodiscard]] int of(const Step* step) const {
        // Or one lucky call would stand for thousands.
        constexpr double ShortestProof = 0.01;
        const Recent recent = m_recent.value(step);
        return int(recent.calls / std::max(recent.busySeconds, ShortestProof));
    }

private:
    struct Recent {
        double calls = 0;
        double busySeconds = 0;
    };
    QHash<const Step*, Recent> m_recent;
    SteadyTime m_at;
};

} // namespace redrive::engine::flows
