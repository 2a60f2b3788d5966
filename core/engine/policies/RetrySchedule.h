#pragma once

#include "core/domain/Time.h"

#include <QMap>

#include <limits>

namespace redrive::engine {
class Section;
}

namespace redrive::engine::policies {

/// How often, and how long apart, something is tried again after its first failure.
struct RetrySchedule {
    /// How Oracle's files say "for ever".
    static constexpr int Unlimited = std::numeric_limits<int>::max();
    static constexpr Duration LongestWait = std::chrono::days(366);

    int count = 0;
    Duration interval = std::chrono::seconds(1);
    int backoff = 1;
    Duration maxInterval = LongestWait;

    /// Before retry `number`, from 1: the interval, multiplied by the backoff each time, up to the maximum.
    [[nodiscard]] Duration waitBefore(int number) const;
};

/// How often a replay, a program or an error handler may come round again before a person is asked.
inline constexpr int MostLoops = 3;
/// The rounds of automatic recovery that follow a policy's retries when they have no failure action.
inline constexpr RetrySchedule UsualRecovery{2, std::chrono::minutes(1)};

/// Reads `{ count, interval, backoff, max_interval }`.
[[nodiscard]] RetrySchedule readRetrySchedule(const Section& section);

/// The `jca.retry.*` properties of a composite.xml, for each endpoint that has a count.
struct Composite {
    struct Endpoint {
        RetrySchedule retry;
        qint64 line = 0;
    };
    QString file;
    QMap<QString, Endpoint> references;
    QMap<QString, Endpoint> services;
};

[[nodiscard]] Result<Composite> readComposite(const QString& path);

} // namespace redrive::engine::policies
