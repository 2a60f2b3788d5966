#pragma once

#include "core/domain/Result.h"

#include <QDate>
#include <QTimeZone>

#include <chrono>
#include <functional>
#include <optional>

namespace redrive {

class Json;
class JsonArray;

/// A point in UTC. Calendar days and business dates are QDates.
using Instant = std::chrono::sys_time<std::chrono::milliseconds>;
using Duration = std::chrono::milliseconds;
using Clock = std::function<Instant()>;

[[nodiscard]] Instant systemNow();
[[nodiscard]] constexpr Instant instantOf(qint64 epochMs) {
    return Instant(Duration(epochMs));
}
[[nodiscard]] constexpr qint64 epochMs(Instant instant) {
    return instant.time_since_epoch().count();
}
[[nodiscard]] QDateTime wallTime(Instant instant, const QTimeZone& zone);
/// "2027-01-02T00:12:04.120Z"
[[nodiscard]] QString isoText(Instant instant);

/// "2027-01-02"
[[nodiscard]] QString isoText(QDate date);
/// "2 Jan 2027"
[[nodiscard]] QString dateText(QDate date);
/// "40 s", "7 min", "3 h", "2 days"
[[nodiscard]] QString durationText(Duration duration);
/// With the next smaller unit too: "3 h 50 min"
[[nodiscard]] QString fineDurationText(Duration duration);

/// Reads a request's date: text in a Java pattern such as "dd MMMM yyyy", or [2027,1,2].
[[nodiscard]] Result<QDate> dateFromRequest(const Json& value, const QString& pattern, const QString& locale);
/// Reads either shape in which Fineract answers with a date. Invalid when it is neither.
[[nodiscard]] QDate dateFromAnswer(const Json& value);
/// Reads a time in any of Fineract's shapes: epoch milliseconds, epoch seconds with a fraction, or ISO 8601.
[[nodiscard]] std::optional<Instant> instantFromAnswer(const Json& value);
/// [2027,1,2]
[[nodiscard]] JsonArray dateArray(QDate date);

} // namespace redrive
