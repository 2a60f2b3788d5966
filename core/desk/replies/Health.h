#pragma once

#include "core/desk/Verdict.h"

namespace redrive::desk {

class Desk;

struct HealthCheck {
    /// "Topic bank.completed"
    QString title;
    Tone tone = Tone::Good;
    QString detail;
    QString advice;
    bool operator==(const HealthCheck&) const = default;
};

/// What an engine finds of the brokers, topics, groups and targets that its flows use.
struct Health {
    Instant checkedAt;
    /// The worst first. Empty where no flow calls out, and on Fineract.
    std::vector<HealthCheck> checks;
    /// As the engine gave it.
    QByteArray json;

    [[nodiscard]] qint64 count(Tone tone) const { return std::ranges::count(checks, tone, &HealthCheck::tone); }
    /// "2 of 9 checks failed"
    [[nodiscard]] QString summary() const;
};

enum class HealthAge { Latest, Fresh };

/// Uses the network.
[[nodiscard]] Result<Health> readHealth(Desk& desk, HealthAge age);
/// "OK", "Warning", "Failed"
[[nodiscard]] QString healthText(Tone tone);

} // namespace redrive::desk
