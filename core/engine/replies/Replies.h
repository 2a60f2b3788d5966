#pragma once

#include "core/engine/flows/Monitor.h"
#include "core/engine/replies/Doctor.h"
#include "core/engine/replies/kafka/Listener.h"

namespace redrive::engine::replies {

/// The threads that bring in replies, and watch the health of it all.
class Replies {
public:
    Replies(const Configuration& configuration, Writer& writer, Broker& broker, flows::Monitor& monitor, Clock clock);

    [[nodiscard]] Doctor& doctor() { return m_doctor; }

private:
    [[nodiscard]] Result<> keep(const std::vector<Reply>& replies);

    Writer& m_writer;
    flows::Monitor& m_monitor;
    Instant m_startedAt = systemNow();
    Listener m_listener;
    Doctor m_doctor;
};

} // namespace redrive::engine::replies
