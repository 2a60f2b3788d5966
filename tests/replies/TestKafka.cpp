#include "tests/replies/TestKafka.h"

#include "tests/replies/Responder.h"

#include <QRandomGenerator>

namespace redrive::test {

using namespace engine::replies;

namespace {

constexpr int JoinGroupRequest = 11;

void mustSucceed(rd_kafka_resp_err_t error) {
    if (error)
        must<void>(fail(ErrorCode::Unavailable, kafkaText(error)));
}

PartitionList partitionOf(const QString& topic) {
    PartitionList list(rd_kafka_topic_partition_list_new(1));
    rd_kafka_topic_partition_list_add(list.get(), qPrintable(topic), 0);
    return list;
}

} // namespace

TestKafka::TestKafka(const QString& missing)
    : m_prefix("redrive-test-" + QString::number(QRandomGenerator::global()->generate(), 16) + '.'),
      m_settings{.brokers = qEnvironmentVariable("REDRIVE_TEST_KAFKA"),
                 .strategy = "roundrobin",
                 .timeout = Duration(PatienceMs)} {
    if (m_settings.brokers.isEmpty()) {
        m_host = must(newProducer(m_settings));
        m_mock.reset(rd_kafka_mock_cluster_new(m_host.get(), 1));
        m_settings.brokers = rd_kafka_mock_cluster_bootstraps(mock());
    }
    m_producer = must(newProducer(m_settings));
    for (const QString role : {"requests", "completed", "errors"}) {
        // The mock creates any topic that it is asked about, so there a missing one is one that it denies.
        if (role != missing || mock())
            createTopic(role);
        if (role == missing && mock())
            rd_kafka_mock_topic_set_error(mock(), qPrintable(name(role)), RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART);
    }
}

TestKafka::~TestKafka() = default;

QByteArray TestKafka::configuration() const {
    return QString("[kafka]\nbrokers = '%1'\ngroup = '%2engine'\ntimeout = 5\nlag_warning = 2\n"
                   "[[flow]]\nname = 'pay'\n[[flow.step]]\nname = 'confirm'\n"
                   "kafka = { request_topic = '%2requests', completed_topic = '%2completed', error_topic = '%2errors', "
                   "responder_group = '%2responder', key = '{reference}' }\n")
        .arg(brokers(), m_prefix)
        .toUtf8();
}

void TestKafka::createTopic(const QString& role) {
    const QByteArray topic = name(role).toUtf8();
    if (mock()) {
        if (rd_kafka_mock_topic_create(mock(), topic.constData(), 1, 1))
            rd_kafka_mock_topic_set_error(mock(), topic.constData(), RD_KAFKA_RESP_ERR_NO_ERROR);
        return;
    }
    const Owned<rd_kafka_NewTopic_t, rd_kafka_NewTopic_destroy> wanted(
        rd_kafka_NewTopic_new(topic.constData(), 1, 1, nullptr, 0));
    rd_kafka_NewTopic_t* list = wanted.get();
    const KafkaQueue queue(rd_kafka_queue_new(m_producer.get()));
    rd_kafka_CreateTopics(m_producer.get(), &list, 1, nullptr, queue.get());
    mustSucceed(rd_kafka_event_error(KafkaEvent(rd_kafka_queue_poll(queue.get(), -1)).get()));
}

void TestKafka::occupyGroup() {
    // Two strategies in one group abort the mock, so it only gives the answer that a broker would.
    if (mock()) {
        const std::vector refusals(10'000, RD_KAFKA_RESP_ERR_INCONSISTENT_GROUP_PROTOCOL);
        return rd_kafka_mock_push_request_errors_array(mock(), JoinGroupRequest, refusals.size(), refusals.data());
    }
    m_occupant = must(newConsumer(m_settings, name("engine")));
    mustSucceed(rd_kafka_subscribe(m_occupant.get(), partitionOf(name("errors")).get()));
    const KafkaQueue queue(rd_kafka_queue_get_consumer(m_occupant.get()));
    const KafkaEvent assigned(rd_kafka_queue_poll(queue.get(), PatienceMs));
    mustSucceed(rd_kafka_assign(m_occupant.get(), rd_kafka_event_topic_partition_list(assigned.get())));
}

void TestKafka::freeGroup() {
    if (mock())
        rd_kafka_mock_clear_request_errors(mock(), JoinGroupRequest);
    m_occupant.reset();
}

TestKafka::Request TestKafka::take() {
    if (!m_responder) {
        m_responder = must(newConsumer(m_settings, name("responder")));
        mustSucceed(rd_kafka_assign(m_responder.get(), partitionOf(name("requests")).get()));
    }
    const KafkaMessage message(rd_kafka_consumer_poll(m_responder.get(), PatienceMs));
    mustSucceed(message ? message->err : RD_KAFKA_RESP_ERR__TIMED_OUT);
    mustSucceed(rd_kafka_commit_message(m_responder.get(), message.get(), 0));
    rd_kafka_headers_t* headers = nullptr;
    const void* id = nullptr;
    size_t size = 0;
    mustSucceed(rd_kafka_message_headers(message.get(), &headers));
    mustSucceed(rd_kafka_header_get_last(headers, "correlationId", &id, &size));
    const auto bytes = [](const void* data, size_t length) {
        return QByteArray(static_cast<const char*>(data), qsizetype(length));
    };
    return {bytes(id, size), bytes(message->key, message->key_len), bytes(message->payload, message->len)};
}

void TestKafka::reply(const QString& role, const QByteArray& correlationId, const QByteArray& body) {
    mustSucceed(rd_kafka_producev(m_producer.get(), RD_KAFKA_VTYPE_TOPIC, qPrintable(name(role)),
                                  RD_KAFKA_VTYPE_MSGFLAGS, RD_KAFKA_MSG_F_COPY, RD_KAFKA_VTYPE_VALUE, body.constData(),
                                  size_t(body.size()), RD_KAFKA_VTYPE_HEADER, "correlationId",
                                  correlationId.constData(), ssize_t(correlationId.size()), RD_KAFKA_VTYPE_END));
    const KafkaQueue queue(rd_kafka_queue_get_main(m_producer.get()));
    KafkaEvent receipt;
    while (rd_kafka_event_type(receipt.get()) != RD_KAFKA_EVENT_DR)
        receipt.reset(rd_kafka_queue_poll(queue.get(), -1));
    mustSucceed(rd_kafka_event_message_next(receipt.get())->err);
}

qint64 TestKafka::length(const QString& role) const {
    int64_t first = 0;
    int64_t end = 0;
    mustSucceed(
        rd_kafka_query_watermark_offsets(m_producer.get(), qPrintable(name(role)), 0, &first, &end, PatienceMs));
    return end;
}

qint64 TestKafka::committed(const QString& group, const QString& role) const {
    const PartitionList list = partitionOf(name(role));
    mustSucceed(rd_kafka_committed(must(newConsumer(m_settings, name(group))).get(), list.get(), PatienceMs));
    return std::max<qint64>(list->elems->offset, 0);
}

} // namespace redrive::test
