#pragma once

#include <QString>

#include <optional>

namespace redrive {

/// Why an awaited reply did not come, or could not be used.
enum class Diagnosis {
    BrokerUnreachable,
    TopicMissing,
    GroupStrategyMismatch,
    ResponderDown,
    IdMismatch,
    UnreadableReply,
    NoReply,
};

/// "topic-missing"
[[nodiscard]] QString nameOf(Diagnosis diagnosis);
[[nodiscard]] std::optional<Diagnosis> diagnosisNamed(const QString& name);
/// "A Kafka topic is missing"
[[nodiscard]] QString titleOf(Diagnosis diagnosis);
/// What to do about it.
[[nodiscard]] QString adviceOn(Diagnosis diagnosis);

struct Finding {
    Diagnosis diagnosis = Diagnosis::NoReply;
    QString evidence;
};

} // namespace redrive
