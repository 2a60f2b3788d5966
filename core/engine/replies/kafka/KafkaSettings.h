#pragma once

#include "core/domain/Time.h"

#include <QMap>
#include <QStringList>

#include <vector>

namespace redrive::engine {
class Section;
}

namespace redrive::engine::replies {

inline constexpr auto CorrelationHeader = "correlationId";

/// The topics of one step.
struct Channel {
    QString requests;
    QString completed;
    QString errors;
    /// The consumer group that reads the requests, if it is known.
    QString responder;

    [[nodiscard]] QStringList replyTopics() const { return {completed, errors}; }
    [[nodiscard]] QStringList topics() const { return {requests, completed, errors}; }
    bool operator==(const Channel&) const = default;
};

using KafkaProperties = QMap<QByteArray, QByteArray>;

/// The [kafka] table, which serves all flows, and the channels that their steps name.
struct KafkaSettings {
    QString brokers;
    QString group;
    QString strategy;
    /// How long a request may take to reach the broker.
    Duration timeout{};
    /// The number of unread messages from which the health check warns.
    qint64 lagWarning = 0;
    /// For librdkafka. They may hold secrets.
    KafkaProperties properties;
    std::vector<Channel> channels;

    [[nodiscard]] QStringList replyTopics() const;
    [[nodiscard]] bool isErrorTopic(const QString& topic) const;
};

[[nodiscard]] KafkaSettings readKafkaSettings(const Section& root);
/// Reads a step's `kafka` table, and adds its channel to the settings.
[[nodiscard]] Channel readChannel(const Section& table, KafkaSettings& settings);

} // namespace redrive::engine::replies
