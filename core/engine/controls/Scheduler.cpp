#include "core/engine/controls/Scheduler.h"

#include "core/engine/controls/Jobs.h"
#include "core/engine/store/Repeating.h"

namespace redrive::engine {

namespace {

constexpr std::chrono::seconds LongestWithoutPulse(20);
/// Rare, since the write turn makes the workers of a job wait for each other.
constexpr std::chrono::seconds BetweenPulses(5);

} // namespace

Scheduler::Scheduler(Readers& readers, Writer& writer, Clock clock)
    : m_readers(readers), m_writer(writer), m_clock(std::move(clock)),
      m_healthyUntil(std::chrono::steady_clock::now() + LongestWithoutPulse),
      m_thread(repeating([this](const std::stop_token&) {
          tick();
          return std::chrono::seconds(1);
      })) {}

void Scheduler::tick() {
    constexpr auto Now = std::chrono::steady_clock::now;
    bool due = Now() - (m_healthyUntil.load() - LongestWithoutPulse) >= BetweenPulses;
    const Result<> read =
        m_readers.readAndWait([&](sql::Database& database) { due = due || !dueJobs(database, m_clock()).isEmpty(); });
    if (read && !due)
        return;
    const bool written = read && m_writer.writeAndWait(runDueJobs);
    m_healthyUntil = Now() + (written ? LongestWithoutPulse : Duration());
}

bool Scheduler::hasPulse() const {
    return std::chrono::steady_clock::now() < m_healthyUntil.load();
}

} // namespace redrive::engine
