#pragma once

#include "core/domain/JsonWriter.h"
#include "core/engine/policies/Policy.h"

namespace redrive::engine::policies {

/// What lies around a policy when it governs a step.
struct Surroundings {
    RetrySchedule stepRetry;
    RetrySchedule recovery = UsualRecovery;
};

/// What happens if a fault keeps coming back, in the worst case and with calls that fail at once.
struct Course {
    static constexpr size_t MostBeats = 120;
    struct Beat {
        Duration at{};
        const char* kind = "first"; ///< Or "step", "policy", "recovery", "replay".
    };

    QString when; ///< "The target refuses the request"
    QString then; ///< "Retry 3 times, 2 s apart. Then wait for a person."
    /// The first calls.
    std::vector<Beat> beats;
    bool unlimited = false;
    qint64 calls = 1;
    Duration time{};

    [[nodiscard]] JsonObject json() const;
};

[[nodiscard]] Course courseOf(const Policy& policy, const Condition& condition, const Surroundings& around);
/// For a retryable fault that no condition takes. `ending` is a sentence.
[[nodiscard]] Course courseWithoutPolicy(const RetrySchedule& stepRetry, const QString& ending);

/// Seconds, exactly: 2 or 0.25.
[[nodiscard]] RawJson secondsJson(Duration duration);

} // namespace redrive::engine::policies
