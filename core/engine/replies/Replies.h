#pragma once

#include "core/engine/flows/Monitor.h"
#include "core/engine/replies/Doctor.h"
#include "core/engine/replies/kafka/Listener.h"
#include "core/engine/store/Readers.h"

namespace redrive::engine::replies {

/// The threads that bring in replies, pass on those that another engine took, and watch the health of it all.
class Replies {
public:
    Replies(const Configuration& configuration, Writer& writer, Readers& readers, Broker& broker,
            flows::Monitor& monitor, Clock clock);

    [[nodiscard]] Doctor& doctor() { return m_doctor; }

private:
    [[nodiscard]] Result<> keep(const std::vector<Reply>& replies);
    /// Tells this engine's waiting callers of the transactions that another engine has settled.
    void followTeam(const std::stop_token& stop);

    Writer& m_writer;
    Readers& m_readers;
    flows::Monitor& m_monitor;
    Instant m_startedAt = systemNow();
    Listener m_listener;
    Doctor m_doctor;
    std::jthread m_teamThread;
};

} // namespace redrive::engine::replies
