#include "core/engine/controls/Scheduler.h"

#include "core/engine/controls/Jobs.h"
#include "core/engine/store/Repeating.h"

namespace redrive::engine {

namespace {

constexpr std::chrono::seconds LongestWithoutPulse(15);

} // namespace

Scheduler::Scheduler(Writer& writer)
    : m_healthyUntil(std::chrono::steady_clock::now() + LongestWithoutPulse),
      m_thread(repeating([this, &writer](const std::stop_token&) {
          const bool written = writer.writeAndWait(runDueJobs).has_value();
          m_healthyUntil = std::chrono::steady_clock::now() + (written ? LongestWithoutPulse : Duration());
          return std::chrono::seconds(1);
      })) {}

bool Scheduler::hasPulse() const {
    return std::chrono::steady_clock::now() < m_healthyUntil.load();
}

} // namespace redrive::engine
