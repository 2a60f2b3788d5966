#pragma once

#include "core/engine/replies/kafka/KafkaSettings.h"

#include <librdkafka/rdkafka.h>

#include <memory>

namespace redrive::engine::replies {

template <auto Destroy> struct Destroyer {
    void operator()(auto* object) const { Destroy(object); }
};
template <class T, auto Destroy> using Owned = std::unique_ptr<T, Destroyer<Destroy>>;

/// Does not wait to leave a group, which a broker that is away would hold up.
void destroyClient(rd_kafka_t* client);

using Client = Owned<rd_kafka_t, destroyClient>;
using KafkaEvent = Owned<rd_kafka_event_t, rd_kafka_event_destroy>;
using KafkaMessage = Owned<rd_kafka_message_t, rd_kafka_message_destroy>;
using KafkaQueue = Owned<rd_kafka_queue_t, rd_kafka_queue_destroy>;
using PartitionList = Owned<rd_kafka_topic_partition_list_t, rd_kafka_topic_partition_list_destroy>;

[[nodiscard]] Result<> checkProperty(const QByteArray& name, const QByteArray& value);

/// Its delivery reports and errors are events on its main queue.
[[nodiscard]] Result<Client> newProducer(const KafkaSettings& settings);
/// It joins the group only if it subscribes, and commits only when told to.
[[nodiscard]] Result<Client> newConsumer(const KafkaSettings& settings, const QString& group);

[[nodiscard]] inline QString kafkaText(rd_kafka_resp_err_t error) {
    return QString::fromUtf8(rd_kafka_err2str(error));
}

} // namespace redrive::engine::replies
