#pragma once

#include "core/engine/store/Readers.h"
#include "core/engine/store/Writer.h"

namespace redrive::engine {

/// Looks at the clock every second, and has the writer run the jobs that are due. That is also the engine's pulse.
class Scheduler {
public:
    Scheduler(Readers& readers, Writer& writer, Clock clock);

    /// Whether the latest look went well, and the store took a write not long ago. It never waits.
    [[nodiscard]] bool hasPulse() const;

private:
    void tick();

    Readers& m_readers;
    Writer& m_writer;
    Clock m_clock;
    std::atomic<std::chrono::steady_clock::time_point> m_healthyUntil;
    std::jthread m_thread;
};

} // namespace redrive::engine
