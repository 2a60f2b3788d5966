#pragma once

#include "core/engine/store/Writer.h"

namespace redrive::engine {

/// Every second, has the writer run the jobs that are due. That is also the engine's pulse.
class Scheduler {
public:
    explicit Scheduler(Writer& writer);

    /// Whether the store took the latest of those writes, and not long ago. It never waits.
    [[nodiscard]] bool hasPulse() const;

private:
    std::atomic<std::chrono::steady_clock::time_point> m_healthyUntil;
    std::jthread m_thread;
};

} // namespace redrive::engine
