#pragma once

#include "core/engine/flows/Call.h"
#include "core/engine/replies/kafka/Survey.h"
#include "core/engine/store/TaskQueue.h"

#include <memory>
#include <thread>

namespace redrive::engine::replies {

struct KafkaRequest {
    QString topic;
    /// Picks the partition; empty for any.
    QByteArray key;
    QByteArray body;
    QString correlationId;
    QString idempotencyKey;
};

/// The engine's way out to Kafka. Any thread may use it, and nothing blocks.
class Broker {
public:
    using Receipt = std::function<void(flows::CallResult::Delivery, Position, const QString& problem)>;
    using Inspection = std::function<void(const Survey&)>;

    explicit Broker(const KafkaSettings& settings);
    ~Broker();
    Q_DISABLE_COPY_MOVE(Broker)

    [[nodiscard]] const KafkaSettings& settings() const { return m_settings; }

    void send(const KafkaRequest& request, Receipt receipt);
    /// Calls back with a survey begun after this call. All who are waiting share one.
    void inspect(Inspection inspection) { m_inspections.push(std::move(inspection)); }
    void noteMembership(Membership membership);

private:
    struct Producer;
    void serveReceipts(const std::stop_token& stop);
    void serveInspections(const std::stop_token& stop);

    const KafkaSettings& m_settings;
    std::mutex m_mutex;
    Membership m_membership;
    std::shared_ptr<Producer> m_producer;
    std::map<const void*, std::unique_ptr<Receipt>> m_receipts;
    TaskQueue<Inspection> m_inspections;
    std::jthread m_receiptThread;
    std::jthread m_inspectionThread;
};

} // namespace redrive::engine::replies
