#pragma once

#include "core/engine/replies/kafka/Client.h"
#include "core/engine/replies/kafka/Survey.h"

namespace redrive::engine::replies {

/// Asks Kafka about the topics and groups that the flows use. It joins no group and creates no topic.
class Surveyor {
public:
    explicit Surveyor(const KafkaSettings& settings) : m_settings(settings) {}

    /// Blocks, for a few seconds at most for each question.
    [[nodiscard]] Survey survey();

private:
    void listTopics(rd_kafka_t* client, Survey& survey) const;
    void describeGroup(rd_kafka_t* client, const QString& group, GroupFacts& facts) const;
    [[nodiscard]] std::optional<Reading> readOffsets(rd_kafka_t* client, const QString& topic, int partitions) const;
    [[nodiscard]] int patience() const;

    const KafkaSettings& m_settings;
};

} // namespace redrive::engine::replies
