#pragma once

#include "core/engine/instructions/JobRun.h"
#include "core/engine/store/Writer.h"

namespace redrive::engine {

/// Ends a thread's wait early.
class Bell {
public:
    void ring() {
        const std::lock_guard lock(m_mutex);
        m_rung = true;
        m_changed.notify_one();
    }
    /// False when asked to stop.
    bool wait(const std::stop_token& stop, Duration longest) {
        std::unique_lock lock(m_mutex);
        m_changed.wait_for(lock, stop, longest, [this] { return std::exchange(m_rung, false); });
        return !stop.stop_requested();
    }

private:
    std::mutex m_mutex;
    std::condition_variable_any m_changed;
    bool m_rung = true;
};

/// This engine's share of the standing-instruction job. It looks for a run under way every second, whoever started
/// it, and has the run's number of threads take the partitions that no other engine holds.
class JobWorkers {
public:
    /// `bell` makes it look at once.
    JobWorkers(StoreAddress address, Writer& writer, Clock clock, Bell& bell);

private:
    void watch(const std::stop_token& stop);
    void work(const JobRun& run, TaskQueue<Partition>& partitions, const std::stop_token& stop);

    StoreAddress m_address;
    Writer& m_writer;
    Clock m_clock;
    Bell& m_bell;
    std::mutex m_turnToWrite;
    std::jthread m_thread;
};

} // namespace redrive::engine
