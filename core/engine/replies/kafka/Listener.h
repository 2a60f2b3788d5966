#pragma once

#include "core/engine/replies/Reply.h"
#include "core/engine/replies/kafka/Broker.h"

namespace redrive::engine::replies {

/// Reads the completed and error topics as a member of the engine's group.
class Listener {
public:
    /// Blocks until the replies are durable. Their offsets are committed only once it has succeeded.
    using Keep = std::function<Result<>(const std::vector<Reply>&)>;

    Listener(Broker& broker, Keep keep);

private:
    void serve(const std::stop_token& stop);

    Broker& m_broker;
    Keep m_keep;
    std::jthread m_thread;
};

} // namespace redrive::engine::replies
