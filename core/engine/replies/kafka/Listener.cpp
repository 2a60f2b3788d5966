#include "core/engine/replies/kafka/Listener.h"

#include "core/engine/replies/kafka/Client.h"

#include <QDeadlineTimer>

namespace redrive::engine::replies {

using namespace std::chrono_literals;

namespace {

constexpr size_t MostRepliesABatch = 256;
constexpr int PollMs = 100;

Reply replyIn(const rd_kafka_message_t& message, const KafkaSettings& settings) {
    const QString topic = QString::fromUtf8(rd_kafka_topic_name(message.rkt));
    Reply reply{.body = QByteArray(static_cast<const char*>(message.payload), qsizetype(message.len)),
                .source = topic,
                .route = settings.isErrorTopic(topic) ? Reply::Route::ErrorTopic : Reply::Route::CompletedTopic};
    if (const qint64 written = rd_kafka_message_timestamp(&message, nullptr); written > 0)
        reply.writtenAt = instantOf(written);
    rd_kafka_headers_t* headers = nullptr;
    const void* value = nullptr;
    size_t size = 0;
    if (!rd_kafka_message_headers(&message, &headers) &&
        !rd_kafka_header_get_last(headers, CorrelationHeader, &value, &size))
        reply.correlationId = correlationIdIn({static_cast<const char*>(value), qsizetype(size)});
    return reply;
}

void onRebalance(rd_kafka_t* client, Broker& broker, rd_kafka_event_t* event) {
    const bool assigned = rd_kafka_event_error(event) == RD_KAFKA_RESP_ERR__ASSIGN_PARTITIONS;
    const rd_kafka_topic_partition_list_t* partitions = rd_kafka_event_topic_partition_list(event);
    if (qstrcmp(rd_kafka_rebalance_protocol(client), "COOPERATIVE") == 0)
        rd_kafka_error_destroy(
            (assigned ? rd_kafka_incremental_assign : rd_kafka_incremental_unassign)(client, partitions));
    else
        rd_kafka_assign(client, assigned ? partitions : nullptr);
    broker.noteMembership({assigned ? Membership::State::Joined : Membership::State::Joining});
}

/// The library reports each of these only once, so it is remembered until the group is joined.
void onError(Broker& broker, rd_kafka_resp_err_t error) {
    if (error == RD_KAFKA_RESP_ERR_INCONSISTENT_GROUP_PROTOCOL)
        broker.noteMembership({Membership::State::OtherStrategy});
    else if (error == RD_KAFKA_RESP_ERR_GROUP_AUTHORIZATION_FAILED ||
             error == RD_KAFKA_RESP_ERR_INVALID_SESSION_TIMEOUT || error == RD_KAFKA_RESP_ERR_GROUP_MAX_SIZE_REACHED ||
             error == RD_KAFKA_RESP_ERR__FATAL)
        broker.noteMembership({Membership::State::Refused, kafkaText(error) + '.'});
}

/// The replies that have come, and in `offsets` what to commit for them.
std::vector<Reply> pollReplies(rd_kafka_t* client, rd_kafka_queue_t* queue, Broker& broker,
                               rd_kafka_topic_partition_list_t* offsets) {
    std::vector<Reply> replies;
    while (replies.size() < MostRepliesABatch) {
        const KafkaEvent event(rd_kafka_queue_poll(queue, replies.empty() ? PollMs : 0));
        if (!event)
            break;
        if (rd_kafka_event_type(event.get()) == RD_KAFKA_EVENT_REBALANCE) {
            onRebalance(client, broker, event.get());
        } else if (const rd_kafka_message_t* message = rd_kafka_event_message_next(event.get());
                   message && !message->err) {
            replies.push_back(replyIn(*message, broker.settings()));
            const char* topic = rd_kafka_topic_name(message->rkt);
            rd_kafka_topic_partition_t* place = rd_kafka_topic_partition_list_find(offsets, topic, message->partition);
            (place ? place : rd_kafka_topic_partition_list_add(offsets, topic, message->partition))->offset =
                message->offset + 1;
        } else {
            onError(broker, rd_kafka_event_error(event.get()));
            break;
        }
    }
    return replies;
}

} // namespace

Listener::Listener(Broker& broker, Keep keep) : m_broker(broker), m_keep(std::move(keep)) {
    if (!broker.settings().channels.empty())
        m_thread = std::jthread([this](const std::stop_token& stop) { serve(stop); });
}

void Listener::serve(const std::stop_token& stop) {
    const KafkaSettings& settings = m_broker.settings();
    const Result<Client> consumer = newConsumer(settings, settings.group);
    if (!consumer)
        return m_broker.noteMembership({Membership::State::Refused, consumer.error().message});
    rd_kafka_t* client = consumer->get();
    rd_kafka_poll_set_consumer(client);
    const KafkaQueue queue(rd_kafka_queue_get_consumer(client));
    const PartitionList topics(rd_kafka_topic_partition_list_new(0));
    for (const QString& topic : settings.replyTopics())
        rd_kafka_topic_partition_list_add(topics.get(), qUtf8Printable(topic), RD_KAFKA_PARTITION_UA);
    rd_kafka_subscribe(client, topics.get());

    while (!stop.stop_requested()) {
        const PartitionList offsets(rd_kafka_topic_partition_list_new(0));
        const std::vector<Reply> replies = pollReplies(client, queue.get(), m_broker, offsets.get());
        while (!replies.empty() && !stop.stop_requested()) {
            if (m_keep(replies)) {
                // If the commit is lost the replies come again, and are known as repeats.
                rd_kafka_commit(client, offsets.get(), 1);
                break;
            }
            std::this_thread::sleep_for(500ms);
        }
    }
    // Leaving the group hands the partitions to another engine at once. What is read meanwhile is not committed.
    rd_kafka_error_destroy(rd_kafka_consumer_close_queue(client, queue.get()));
    const PartitionList ignored(rd_kafka_topic_partition_list_new(0));
    for (const QDeadlineTimer limit(2s); !rd_kafka_consumer_closed(client) && !limit.hasExpired();)
        pollReplies(client, queue.get(), m_broker, ignored.get());
}

} // namespace redrive::engine::replies
