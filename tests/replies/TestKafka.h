#pragma once

#include "core/engine/replies/kafka/Client.h"

#include <librdkafka/rdkafka_mock.h>

namespace redrive::test {

/// librdkafka's mock cluster on loopback, or the real broker that REDRIVE_TEST_KAFKA names. It also plays the
/// responder. Topics and groups get names of their own.
class TestKafka {
public:
    struct Request {
        QByteArray correlationId;
        QByteArray key;
        QByteArray body;
    };

    /// Makes the topics "requests", "completed" and "errors", but for one.
    explicit TestKafka(const QString& missing = {});
    ~TestKafka();
    Q_DISABLE_COPY_MOVE(TestKafka)

    /// Null on a real broker.
    [[nodiscard]] rd_kafka_mock_cluster_t* mock() const { return m_mock.get(); }
    [[nodiscard]] QString brokers() const { return m_settings.brokers; }
    [[nodiscard]] QString name(const QString& role) const { return m_prefix + role; }
    /// The flow "pay", with Redrive in the group "engine" and the responder in "responder".
    [[nodiscard]] QByteArray configuration() const;

    void createTopic(const QString& role);
    /// Has the group "engine" refuse Redrive's assignment strategy, until `freeGroup`.
    void occupyGroup();
    void freeGroup();

    /// Waits for the next request, and commits it as the responder.
    Request take();
    void reply(const QString& role, const QByteArray& correlationId, const QByteArray& body);
    /// How many messages the topic holds, and how many of them a group has committed.
    [[nodiscard]] qint64 length(const QString& role) const;
    [[nodiscard]] qint64 committed(const QString& group, const QString& role) const;

private:
    QString m_prefix;
    engine::replies::KafkaSettings m_settings;
    engine::replies::Client m_host;
    engine::replies::Owned<rd_kafka_mock_cluster_t, rd_kafka_mock_cluster_destroy> m_mock;
    engine::replies::Client m_producer;
    engine::replies::Client m_responder;
    engine::replies::Client m_occupant;
};

} // namespace redrive::test
