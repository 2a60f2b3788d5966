#pragma once

#include "core/domain/JsonWriter.h"
#include "core/engine/replies/kafka/Survey.h"

#include <stop_token>

namespace redrive::engine {
struct Configuration;
}

namespace redrive::engine::replies {

struct HealthCheck {
    enum class Level { Ok, Warning, Failed };
    /// "broker", "topic", "group" or "target", and which one.
    QString kind;
    QString subject;
    Level level = Level::Ok;
    QString detail;
    /// What a transaction would be diagnosed with.
    std::optional<Diagnosis> diagnosis;
    QString advice;
};
using HealthChecks = std::vector<HealthCheck>;

[[nodiscard]] HealthChecks checkKafka(const Survey& survey, const KafkaSettings& settings);
/// Connects to each host that a step calls, and sends it no request. Blocks for a few seconds at most.
[[nodiscard]] HealthChecks checkTargets(const Configuration& configuration, const std::stop_token& stop);

[[nodiscard]] QByteArray describeHealth(const HealthChecks& checks, Instant checkedAt);

} // namespace redrive::engine::replies
