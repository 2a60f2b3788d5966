#include "core/engine/replies/Replies.h"

#include "core/engine/replies/Matching.h"
#include "core/engine/replies/Waits.h"

namespace redrive::engine::replies {

using namespace std::chrono_literals;

namespace {

Instant kafkaStart(sql::Database& database, Instant otherwise) {
    if (const std::optional<qint64> stored = database.integer("SELECT started_at FROM kafka_start"))
        return instantOf(*stored);
    database.run("INSERT INTO kafka_start (started_at) VALUES (?)", otherwise);
    return otherwise;
}

} // namespace

Replies::Replies(const Configuration& configuration, Writer& writer, Broker& broker, flows::Monitor& monitor,
                 Clock clock)
    : m_writer(writer), m_monitor(monitor), m_listener(broker, std::bind_front(&Replies::keep, this)),
      m_doctor(configuration, broker, std::move(clock)) {
    // Notes the start, in case the first reply is read only by a later engine.
    if (!configuration.kafka.channels.empty())
        std::ignore = keep({});
}

Result<> Replies::keep(const std::vector<Reply>& replies) {
    return m_writer.writeAndWait([&](WriteScope& scope) {
        // The hour allows for a responder's clock.
        const Instant history = kafkaStart(scope.database(), m_startedAt) - 1h;
        flows::TransactionStore store(scope);
        for (const Reply& reply : replies) {
            if (reply.writtenAt.value_or(history) >= history || waitFor(scope.database(), reply.correlationId))
                receive(scope, store, reply);
        }
        m_monitor.finish(store);
    });
}

} // namespace redrive::engine::replies
