#include "core/engine/replies/kafka/Client.h"

#include "core/domain/Text.h"

namespace redrive::engine::replies {

namespace {

using ClientSetup = Owned<rd_kafka_conf_t, rd_kafka_conf_destroy>;
using Complaint = std::array<char, 512>;

Result<Client> newClient(rd_kafka_type_t type, const KafkaSettings& settings, KafkaProperties properties) {
    properties.insert({{"client.id", "redrive"},
                       {"bootstrap.servers", settings.brokers.toUtf8()},
                       {"allow.auto.create.topics", "false"},
                       {"socket.nagle.disable", "true"},
                       {"reconnect.backoff.max.ms", "2000"},
                       // How soon a topic is noticed that was missing.
                       {"topic.metadata.refresh.interval.ms", "10000"}});
    properties.insert(settings.properties);
    ClientSetup setup(rd_kafka_conf_new());
    Complaint complaint{};
    for (const auto& [name, value] : properties.asKeyValueRange()) {
        if (rd_kafka_conf_set(setup.get(), name.constData(), value.constData(), complaint.data(), complaint.size()))
            return fail(ErrorCode::InvalidInput, QString::fromUtf8(complaint.data()));
    }
    // The health check says what is wrong once; the library would repeat it every second.
    rd_kafka_conf_set_log_cb(setup.get(), nullptr);
    rd_kafka_conf_set_events(setup.get(), RD_KAFKA_EVENT_DR | RD_KAFKA_EVENT_ERROR | RD_KAFKA_EVENT_REBALANCE);
    Client client(rd_kafka_new(type, setup.get(), complaint.data(), complaint.size()));
    if (!client)
        return fail(ErrorCode::InvalidInput,
                    Text::tr("The [kafka] settings cannot be used: %1").arg(QString::fromUtf8(complaint.data())));
    std::ignore = setup.release();
    return client;
}

} // namespace

void destroyClient(rd_kafka_t* client) {
    rd_kafka_destroy_flags(client, RD_KAFKA_DESTROY_F_NO_CONSUMER_CLOSE);
}

Result<> checkProperty(const QByteArray& name, const QByteArray& value) {
    const ClientSetup setup(rd_kafka_conf_new());
    // The library's own complaint may quote the value.
    Complaint complaint{};
    const rd_kafka_conf_res_t result =
        rd_kafka_conf_set(setup.get(), name.constData(), value.constData(), complaint.data(), complaint.size());
    if (result == RD_KAFKA_CONF_OK)
        return {};
    return fail(ErrorCode::InvalidInput,
                (result == RD_KAFKA_CONF_UNKNOWN ? Text::tr("librdkafka has no property \"%1\".")
                                                 : Text::tr("librdkafka does not take this value for \"%1\"."))
                    .arg(QString::fromUtf8(name)));
}

Result<Client> newProducer(const KafkaSettings& settings) {
    const qint64 timeout = settings.timeout.count();
    return newClient(RD_KAFKA_PRODUCER, settings,
                     {{"enable.idempotence", "true"},
                      {"linger.ms", "1"},
                      // The same key goes to the same partition as with Java's client.
                      {"partitioner", "murmur2_random"},
                      {"message.timeout.ms", QByteArray::number(timeout)},
                      {"topic.metadata.propagation.max.ms", QByteArray::number(timeout / 5)}});
}

Result<Client> newConsumer(const KafkaSettings& settings, const QString& group) {
    return newClient(RD_KAFKA_CONSUMER, settings,
                     {{"group.id", group.toUtf8()},
                      {"partition.assignment.strategy", settings.strategy.toUtf8()},
                      {"enable.auto.commit", "false"},
                      // A reply may come before the group has its partitions.
                      {"auto.offset.reset", "earliest"},
                      // How long the partitions of an engine that died go unread.
                      {"session.timeout.ms", "10000"},
                      {"fetch.wait.max.ms", "100"},
                      {"queued.max.messages.kbytes", "8192"}});
}

} // namespace redrive::engine::replies
