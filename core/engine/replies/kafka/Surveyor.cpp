#include "core/engine/replies/kafka/Surveyor.h"

#include <span>

namespace redrive::engine::replies {

namespace {

PartitionList partitionsAt(const QString& topic, int count, qint64 offset) {
    PartitionList list(rd_kafka_topic_partition_list_new(count));
    for (int partition = 0; partition < count; ++partition)
        rd_kafka_topic_partition_list_add(list.get(), qUtf8Printable(topic), partition)->offset = offset;
    return list;
}

/// The library's own account of a failure to connect names the cause, such as a refused password.
QString firstComplaint(rd_kafka_t* client, rd_kafka_resp_err_t otherwise) {
    const KafkaQueue queue(rd_kafka_queue_get_main(client));
    while (const KafkaEvent event{rd_kafka_queue_poll(queue.get(), 0)}) {
        if (rd_kafka_event_error(event.get()) &&
            rd_kafka_event_error(event.get()) != RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN)
            return QString::fromUtf8(rd_kafka_event_error_string(event.get()))
                .section(": ", 1)
                .section(" (after ", 0, 0);
    }
    return kafkaText(otherwise);
}

} // namespace

Survey Surveyor::survey() {
    QMap<QString, QSet<QString>> topicsOf;
    for (const Channel& channel : m_settings.channels) {
        topicsOf[m_settings.group] << channel.completed << channel.errors;
        if (!channel.responder.isEmpty())
            topicsOf[channel.responder] << channel.requests;
    }
    Survey survey;
    for (const auto& [group, topics] : topicsOf.asKeyValueRange()) {
        // New each time, so that nothing is answered from what an old connection remembers.
        const Result<Client> client = newConsumer(m_settings, group);
        if (client)
            listTopics(client->get(), survey);
        else
            survey.outage = client.error().message;
        if (!survey.outage.isEmpty())
            break;
        GroupFacts& facts = survey.groups[group];
        for (const QString& topic : topics) {
            if (const auto reading = readOffsets(client->get(), topic, survey.partitions.value(topic)))
                facts.readings.insert(topic, *reading);
        }
        describeGroup(client->get(), group, facts);
    }
    return survey;
}

void Surveyor::listTopics(rd_kafka_t* client, Survey& survey) const {
    // Asking for one topic by name could make the broker create it.
    const rd_kafka_metadata_t* answer = nullptr;
    if (const rd_kafka_resp_err_t error = rd_kafka_metadata(client, 1, nullptr, &answer, patience())) {
        survey.outage = firstComplaint(client, error);
        if (survey.outage.isEmpty())
            survey.outage = kafkaText(error);
        return;
    }
    const Owned<const rd_kafka_metadata_t, rd_kafka_metadata_destroy> metadata(answer);
    survey.brokers = metadata->broker_cnt;
    for (const rd_kafka_metadata_topic_t& topic : std::span(metadata->topics, size_t(metadata->topic_cnt))) {
        if (!topic.err)
            survey.partitions.insert(QString::fromUtf8(topic.topic), topic.partition_cnt);
        else if (topic.err != RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART)
            survey.topicErrors.insert(QString::fromUtf8(topic.topic), kafkaText(topic.err));
    }
}

void Surveyor::describeGroup(rd_kafka_t* client, const QString& group, GroupFacts& facts) const {
    const QByteArray name = group.toUtf8();
    const rd_kafka_group_list* answer = nullptr;
    const rd_kafka_resp_err_t error = rd_kafka_list_groups(client, name.constData(), &answer, patience());
    const Owned<const rd_kafka_group_list, rd_kafka_group_list_destroy> list(answer);
    if (error || (list->group_cnt > 0 && list->groups->err))
        return;
    facts.members = list->group_cnt > 0 ? list->groups->member_cnt : 0;
    if (facts.members > 0)
        facts.strategy = QString::fromUtf8(list->groups->protocol);
}

std::optional<Reading> Surveyor::readOffsets(rd_kafka_t* client, const QString& topic, int partitions) const {
    const PartitionList committed = partitionsAt(topic, partitions, RD_KAFKA_OFFSET_INVALID);
    const PartitionList first = partitionsAt(topic, partitions, RD_KAFKA_OFFSET_BEGINNING);
    const PartitionList end = partitionsAt(topic, partitions, RD_KAFKA_OFFSET_END);
    if (partitions == 0 || rd_kafka_committed(client, committed.get(), patience()) ||
        rd_kafka_offsets_for_times(client, first.get(), patience()) ||
        rd_kafka_offsets_for_times(client, end.get(), patience()))
        return {};
    Reading reading;
    for (int partition = 0; partition < partitions; ++partition) {
        const auto in = [&](const PartitionList& list) {
            return rd_kafka_topic_partition_list_find(list.get(), qUtf8Printable(topic), partition);
        };
        if (in(committed)->err || in(first)->err || in(end)->err)
            return {};
        const qint64 next = std::max(in(committed)->offset, in(first)->offset);
        reading.next.insert(partition, next);
        reading.lag += std::max<qint64>(in(end)->offset - next, 0);
    }
    return reading;
}

int Surveyor::patience() const {
    return int(std::min<Duration>(m_settings.timeout, std::chrono::seconds(3)).count());
}

} // namespace redrive::engine::replies
