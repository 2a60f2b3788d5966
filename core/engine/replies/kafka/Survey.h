#pragma once

#include "core/domain/Diagnosis.h"
#include "core/engine/replies/kafka/KafkaSettings.h"

#include <map>

namespace redrive::engine::replies {

/// Where the broker has put a request.
struct Position {
    qint64 partition = 0;
    qint64 offset = 0;
};

/// What the engine's own consumer last learned of its group.
struct Membership {
    enum class State { Joining, Joined, OtherStrategy, Refused };
    State state = State::Joining;
    QString problem;
};

/// How far a group has read one topic.
struct Reading {
    /// By partition, the first offset that the group has not committed.
    QMap<qint64, qint64> next;
    qint64 lag = 0;
};

struct GroupFacts {
    /// Nothing where the broker does not describe groups.
    std::optional<qint64> members;
    QString strategy;
    /// By topic. One is left out if its offsets could not be read.
    QMap<QString, Reading> readings;
};

/// What Kafka showed at one moment. The functions below are the rules that both a diagnosis and a health check use.
struct Survey {
    /// Why no broker answered; empty if one did.
    QString outage;
    int brokers = 0;
    /// The number of partitions of each topic that exists.
    QMap<QString, int> partitions;
    QMap<QString, QString> topicErrors;
    QMap<QString, GroupFacts> groups;
    Membership membership;
};

[[nodiscard]] std::optional<Finding> findOutage(const Survey& survey, const KafkaSettings& settings);
[[nodiscard]] std::optional<Finding> findMissing(const Survey& survey, const QString& topic);
[[nodiscard]] std::optional<Finding> findOtherStrategy(const Survey& survey, const KafkaSettings& settings);

/// What keeps requests and replies from travelling at all.
[[nodiscard]] std::optional<Finding> findBreak(const Survey& survey, const KafkaSettings& settings,
                                               const QStringList& topics);
/// Why a request has had no reply. It has no position if the broker's answer was lost.
[[nodiscard]] Finding explainSilence(const Survey& survey, const KafkaSettings& settings, const Channel& channel,
                                     std::optional<Position> request);

} // namespace redrive::engine::replies
