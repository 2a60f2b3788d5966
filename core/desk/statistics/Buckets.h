#pragma once

#include "core/domain/Time.h"

#include <optional>
#include <vector>

namespace redrive::desk {

/// How far back a chart looks, and how much of that one bar covers.
struct Range {
    Duration span = std::chrono::hours(48);
    Duration step = std::chrono::hours(1);

    /// With the step that suits the span.
    [[nodiscard]] static Range last(Duration span);
    /// Reads "48h" or "30d". An empty step is the one that suits.
    [[nodiscard]] static Result<Range> parse(const QString& span, const QString& step = {});

    /// "48 hours"
    [[nodiscard]] QString spanText() const;
    /// "hour", "10 minutes"
    [[nodiscard]] QString stepText() const;
};

/// A range cut at the round times of a zone's clock; the last bucket holds now. When the clocks change, a day has 23
/// or 25 hours, and an hour that comes twice is two buckets.
class Buckets {
public:
    Buckets() = default;
    Buckets(Range range, Instant now, const QTimeZone& zone);

    [[nodiscard]] int size() const { return int(m_edges.size()) - 1; }
    /// Where a bucket starts. `edge(size())` is where the last one ends.
    [[nodiscard]] Instant edge(int bucket) const { return m_edges[bucket]; }
    [[nodiscard]] std::optional<int> find(Instant at) const;

    [[nodiscard]] Range range() const { return m_range; }
    [[nodiscard]] const QTimeZone& zone() const { return m_zone; }
    /// At most `most` evenly spaced buckets that start at round times, to be labelled on an axis.
    [[nodiscard]] std::vector<int> roundOnes(int most) const;
    /// For an axis: "06:00", or "2 Jan" at the start of a day.
    [[nodiscard]] QString label(int bucket) const;
    /// "2 Jan 06:00–07:00 WAT"
    [[nodiscard]] QString title(int bucket) const;
    /// Some buckets, as the value of a filter's time term.
    [[nodiscard]] QString filterValue(int first, int last) const;

private:
    Range m_range;
    QTimeZone m_zone;
    std::vector<Instant> m_edges{Instant{}};
};

} // namespace redrive::desk
