#pragma once

#include <QHash>

#include <chrono>
#include <cmath>

namespace redrive::engine::flows {

struct Step;

/// About how many calls each step has ended in the last quarter of a second.
class Pace {
public:
    using SteadyTime = std::chrono::steady_clock::time_point;

    void advanceTo(SteadyTime now) {
        const double kept = std::exp(-std::chrono::duration<double>(now - std::exchange(m_at, now)).count() * 4);
        for (double& calls : m_calls)
            calls *= kept;
    }
    void count(const Step* step) { ++m_calls[step]; }
    [[nodiscard]] int of(const Step* step) const { return int(m_calls.value(step)); }

private:
    QHash<const Step*, double> m_calls;
    SteadyTime m_at;
};

} // namespace redrive::engine::flows
