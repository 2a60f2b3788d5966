#include "core/engine/controls/Scheduler.h"

#include "core/engine/controls/Jobs.h"

namespace redrive::engine {

Scheduler::Scheduler(Readers& readers, Writer& writer, Clock clock)
    : m_readers(readers), m_writer(writer), m_clock(std::move(clock)), m_thread([this](const std::stop_token& stop) {
          std::mutex mutex;
          std::unique_lock lock(mutex);
          std::condition_variable_any stopped;
          while (!stopped.wait_for(lock, stop, std::chrono::seconds(1), [&] { return stop.stop_requested(); }))
              tick();
      }) {}

void Scheduler::tick() {
    bool due = false;
    awaitAnswer([&](Respond respond) {
        m_readers.read(
            [&](sql::Database& database) {
                due = !dueJobs(database, m_clock()).isEmpty();
                return Answer{};
            },
            std::move(respond));
    });
    if (due)
        (void)m_writer.writeAndWait(runDueJobs);
}

} // namespace redrive::engine
