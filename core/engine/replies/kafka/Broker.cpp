#include "core/engine/replies/kafka/Broker.h"

#include "core/engine/replies/kafka/Surveyor.h"

namespace redrive::engine::replies {

using Delivery = flows::CallResult::Delivery;

struct Broker::Producer {
    Result<Client> client;
};

Broker::Broker(const KafkaSettings& settings) : m_settings(settings) {
    if (settings.channels.empty())
        return;
    m_producer = std::make_shared<Producer>(newProducer(settings));
    m_receiptThread = std::jthread([this](const std::stop_token& stop) { serveReceipts(stop); });
    m_inspectionThread = std::jthread([this](const std::stop_token& stop) { serveInspections(stop); });
}

Broker::~Broker() {
    m_receiptThread.request_stop();
    m_inspectionThread.request_stop();
    m_inspections.close();
}

void Broker::send(const KafkaRequest& request, Receipt receipt) {
    auto kept = std::make_unique<Receipt>(std::move(receipt));
    const QByteArray topic = request.topic.toUtf8();
    const QByteArray correlationId = request.correlationId.toUtf8();
    const QByteArray idempotencyKey = request.idempotencyKey.toUtf8();
    std::unique_lock lock(m_mutex);
    const Result<Client>& client = m_producer->client;
    const rd_kafka_resp_err_t error =
        !client ? RD_KAFKA_RESP_ERR__INVALID_ARG
                : rd_kafka_producev(client->get(), RD_KAFKA_VTYPE_TOPIC, topic.constData(), RD_KAFKA_VTYPE_MSGFLAGS,
                                    RD_KAFKA_MSG_F_COPY, RD_KAFKA_VTYPE_KEY,
                                    request.key.isEmpty() ? nullptr : request.key.constData(),
                                    size_t(request.key.size()), RD_KAFKA_VTYPE_VALUE, request.body.constData(),
                                    size_t(request.body.size()), RD_KAFKA_VTYPE_HEADER, CorrelationHeader,
                                    correlationId.constData(), ssize_t(correlationId.size()), RD_KAFKA_VTYPE_HEADER,
                                    "idempotencyKey", idempotencyKey.constData(), ssize_t(idempotencyKey.size()),
                                    RD_KAFKA_VTYPE_OPAQUE, kept.get(), RD_KAFKA_VTYPE_END);
    if (error) {
        lock.unlock();
        return (*kept)(Delivery::NotSent, {}, kafkaText(error));
    }
    const void* name = kept.get();
    m_receipts.emplace(name, std::move(kept));
}

void Broker::noteMembership(Membership membership) {
    const std::lock_guard lock(m_mutex);
    m_membership = std::move(membership);
}

void Broker::serveReceipts(const std::stop_token& stop) {
    // Only this thread replaces the producer, so it may read it without the lock.
    while (!stop.stop_requested() && m_producer->client) {
        const std::shared_ptr<Producer> producer = m_producer;
        rd_kafka_t* client = producer->client->get();
        const KafkaQueue queue(rd_kafka_queue_get_main(client));
        const KafkaEvent event(rd_kafka_queue_poll(queue.get(), 100));
        const std::lock_guard lock(m_mutex);
        while (const rd_kafka_message_t* message = event ? rd_kafka_event_message_next(event.get()) : nullptr) {
            const bool neverArrived = rd_kafka_message_status(message) == RD_KAFKA_MSG_STATUS_NOT_PERSISTED;
            const Delivery delivery = !message->err  ? Delivery::Answered
                                      : neverArrived ? Delivery::NotSent
                                                     : Delivery::Lost;
            (*m_receipts.extract(message->_private).mapped())(delivery, {message->partition, message->offset},
                                                              kafkaText(message->err));
        }
        // An idempotent producer that has lost count of its messages fails them all, and takes no more.
        if (m_receipts.empty() && rd_kafka_fatal_error(client, nullptr, 0))
            m_producer = std::make_shared<Producer>(newProducer(m_settings));
    }
}

void Broker::serveInspections(const std::stop_token& stop) {
    constexpr size_t All = std::numeric_limits<size_t>::max();
    for (auto waiting = m_inspections.take(All); !stop.stop_requested(); waiting = m_inspections.take(All)) {
        Survey survey = Surveyor(m_settings).survey();
        {
            const std::lock_guard lock(m_mutex);
            survey.membership = m_membership;
        }
        for (const Inspection& inspection : waiting)
            inspection(survey);
    }
}

} // namespace redrive::engine::replies
