#include "core/desk/statistics/Buckets.h"

#include "core/desk/Filter.h"
#include "core/domain/Text.h"

#include <QLocale>

namespace redrive::desk {

using namespace std::chrono_literals;

namespace {

constexpr Duration WholeDay = 24h;

/// The count and the words of the largest unit that divides a duration. Up to two days are told in hours.
std::tuple<qint64, QString, QString> inUnits(Duration duration, Duration daysFrom) {
    if (duration >= daysFrom && duration % WholeDay == 0s)
        return {duration / WholeDay, Text::tr("day"), Text::tr("days")};
    if (duration % 1h == 0s)
        return {duration / 1h, Text::tr("hour"), Text::tr("hours")};
    return {duration / 1min, Text::tr("minute"), Text::tr("minutes")};
}

/// Every instant from `from` to `to` at which the zone's clock enters another step.
std::vector<Instant> roundTimes(Instant from, Instant to, Duration step, const QTimeZone& zone) {
    const QTimeZone utc = QTimeZone::utc();
    std::vector<std::pair<Instant, Duration>> offsets{{from, 1s * zone.offsetFromUtc(wallTime(from, utc))}};
    for (const QTimeZone::OffsetData& change : zone.transitions(wallTime(from + 1ms, utc), wallTime(to, utc)))
        offsets.emplace_back(instantOf(change.atUtc.toMSecsSinceEpoch()), 1s * change.offsetFromUtc);
    offsets.emplace_back(to, 0s);

    std::vector<Instant> times;
    auto reached = (from + offsets.front().second).time_since_epoch() / step;
    for (size_t piece = 0; piece + 1 < offsets.size(); ++piece) {
        const Duration offset = offsets[piece].second;
        for (Instant at = offsets[piece].first; at < offsets[piece + 1].first;) {
            const Duration wall = (at + offset).time_since_epoch();
            // When the clocks go back, hours come again, but a day does not.
            if (wall / step > reached || (step <= 1h && wall % step == 0s))
                times.push_back(at);
            reached = std::max(reached, wall / step);
            at += step - wall % step;
        }
    }
    return times;
}

} // namespace

Range Range::last(Duration span) {
    constexpr int MostBars = 60;
    for (const Duration step : std::initializer_list<Duration>{1min, 5min, 10min, 1h, 3h, 6h}) {
        if (span <= step * MostBars)
            return {span, step};
    }
    return {span, WholeDay};
}

Result<Range> Range::parse(const QString& span, const QString& step) {
    constexpr int MostBuckets = 90 * 24;
    const std::optional<Duration> length = parseDuration(span);
    if (!length || *length < 1h || *length > 90 * WholeDay)
        return fail(ErrorCode::InvalidInput, Text::tr("A range runs from 1h to 90d, not \"%1\".").arg(span));
    if (step.isEmpty())
        return last(*length);
    const Duration bar = parseDuration(step).value_or(0s);
    if (bar == 0s || bar % 1min != 0s || WholeDay % bar != 0s || bar > *length || *length / bar > MostBuckets)
        return fail(ErrorCode::InvalidInput, Text::tr("A step is whole minutes that divide a day, such as 15m, 1h or "
                                                      "1d, and cuts the range into 1 to %1 bars; \"%2\" does not.")
                                                 .arg(countText(MostBuckets), step));
    return Range{*length, bar};
}

QString Range::spanText() const {
    const auto [count, one, many] = inUnits(span, 3 * WholeDay);
    return countText(count, one, many);
}

QString Range::stepText() const {
    const auto [count, one, many] = inUnits(step, WholeDay);
    return count == 1 ? one : countText(count, one, many);
}

Buckets::Buckets(Range range, Instant now, const QTimeZone& zone) : m_range(range), m_zone(zone) {
    const Duration margin = range.step + 2h;
    const std::vector<Instant> times = roundTimes(now - range.span - margin, now + margin, range.step, zone);
    const auto end = std::ranges::upper_bound(times, now);
    m_edges.assign(std::min(std::ranges::upper_bound(times, now - range.span), end - 1), end + 1);
}

std::optional<int> Buckets::find(Instant at) const {
    if (at < m_edges.front() || at >= m_edges.back())
        return std::nullopt;
    // Only a change of the clocks puts this guess out.
    int bucket = int(std::min<qint64>((at - m_edges.front()) / m_range.step, size() - 1));
    while (at < m_edges[bucket])
        --bucket;
    while (at >= m_edges[bucket + 1])
        ++bucket;
    return bucket;
}

std::vector<int> Buckets::roundOnes(int most) const {
    static constexpr std::array<Duration, 15> Spacings{
        5min,         10min,        15min,        30min,         1h,           2h, 3h, 6h, 12h, WholeDay,
        2 * WholeDay, 4 * WholeDay, 7 * WholeDay, 14 * WholeDay, 28 * WholeDay};
    const Duration spacing = *std::find_if(Spacings.begin(), Spacings.end() - 1, [&](Duration each) {
        return each % m_range.step == 0s && each * most >= m_range.span;
    });
    std::vector<int> round;
    for (int bucket = 0; bucket < size(); ++bucket) {
        const Duration wall = edge(bucket).time_since_epoch() + 1s * wallTime(edge(bucket), m_zone).offsetFromUtc();
        if (wall % spacing < m_range.step)
            round.push_back(bucket);
    }
    return round;
}

QString Buckets::label(int bucket) const {
    const QDateTime start = wallTime(edge(bucket), m_zone);
    return QLocale::c().toString(start, m_range.step == WholeDay || start.time() == QTime(0, 0) ? u"d MMM" : u"HH:mm");
}

QString Buckets::title(int bucket) const {
    const QDateTime start = wallTime(edge(bucket), m_zone);
    if (m_range.step == WholeDay)
        return QLocale::c().toString(start.date(), u"ddd d MMM yyyy");
    const QDateTime end = wallTime(edge(bucket + 1), m_zone);
    const bool clocksChange = start.offsetFromUtc() != end.offsetFromUtc();
    return QLocale::c().toString(start, clocksChange ? u"d MMM HH:mm t" : u"d MMM HH:mm") + "–" +
           QLocale::c().toString(end, u"HH:mm t");
}

QString Buckets::filterValue(int first, int last) const {
    if (m_range.step == WholeDay && first == last)
        return isoText(wallTime(edge(first), m_zone).date());
    return timeValue(edge(first), m_zone) + ".." + timeValue(edge(last + 1), m_zone);
}

} // namespace redrive::desk
