#include "core/domain/Time.h"

#include "core/domain/Json.h"
#include "core/domain/JsonWriter.h"
#include "core/domain/Text.h"

#include <QCache>
#include <QLocale>

namespace redrive {

using namespace std::chrono_literals;

namespace {

QDate parseJavaDate(const QString& text, QString pattern, const QString& locale) {
    pattern.replace("uuuu", "yyyy").replace("EEEE", "dddd").replace("EEE", "ddd").replace("SSS", "zzz");
    const QLocale spelling(locale);
    // Java reads "2 January" with dd, and two-digit years as 20xx.
    QString unpadded = pattern;
    if (!pattern.contains("ddd"))
        unpadded.replace("dd", "d");
    if (!pattern.contains("MMM"))
        unpadded.replace("MM", "M");
    for (const QString& candidate : {pattern, unpadded}) {
        const bool hasTime = candidate.contains('H') || candidate.contains('h');
        const QDate date = hasTime ? spelling.toDateTime(text, candidate).date() : spelling.toDate(text, candidate);
        if (date.isValid() && candidate.contains("yy") && candidate.contains('M') && candidate.contains('d'))
            return candidate.contains("yyyy") ? date : date.addYears(100);
    }
    return {};
}

} // namespace

Instant systemNow() {
    return std::chrono::floor<Duration>(std::chrono::system_clock::now());
}

QDateTime wallTime(Instant instant, const QTimeZone& zone) {
    return QDateTime::fromMSecsSinceEpoch(epochMs(instant), zone);
}

QString isoText(Instant instant) {
    static const QDateTime epoch = QDateTime::fromSecsSinceEpoch(0).toUTC();
    return epoch.addMSecs(epochMs(instant)).toString(Qt::ISODateWithMs);
}

QString isoText(QDate date) {
    return date.toString(Qt::ISODate);
}

QString dateText(QDate date) {
    return QLocale::c().toString(date, u"d MMM yyyy");
}

QString durationText(Duration duration) {
    if (duration < 1min)
        return Text::tr("%1 s").arg(std::max<qint64>(0, duration / 1s));
    if (duration < 1h)
        return Text::tr("%1 min").arg(duration / 1min);
    if (duration < 48h)
        return Text::tr("%1 h").arg(duration / 1h);
    return Text::tr("%1 days").arg(duration / 24h);
}

QString fineDurationText(Duration duration) {
    const Duration unit = duration < 1h ? 1min : duration < 48h ? 1h : 24h;
    const Duration rest = duration % unit;
    const bool shows = duration >= 1min && rest >= (duration < 1h ? 1s : duration < 48h ? 1min : 1h);
    return shows ? durationText(duration) + ' ' + durationText(rest) : durationText(duration);
}

Result<QDate> dateFromRequest(const Json& value, const QString& pattern, const QString& locale) {
    QDate date;
    if (value.isArray()) {
        date = dateFromAnswer(value);
    } else if (constexpr qsizetype Longest = 100; value.utf8().size() < Longest && pattern.size() < Longest) {
        // Qt's date parser is slow, and a day's traffic names few dates.
        thread_local QCache<QString, QDate> known(4096);
        const QString key = value.text() + '\n' + pattern + '\n' + locale;
        if (!known.contains(key))
            known.insert(key, new QDate(parseJavaDate(value.text().trimmed(), pattern, locale)));
        date = *known.object(key);
    }
    if (!date.isValid())
        return fail(ErrorCode::InvalidInput, Text::tr("%1 is not a date in the format \"%2\".")
                                                 .arg(QString::fromUtf8(value.raw()).left(60), pattern.left(60)));
    return date;
}

QDate dateFromAnswer(const Json& value) {
    const std::vector<Json> parts = value.children();
    if (parts.size() != 3)
        return QDate::fromString(value.text(), Qt::ISODate);
    const auto part = [&](int index) { return int(std::clamp<qint64>(parts[index].integer().value_or(0), 0, 9999)); };
    return {part(0), part(1), part(2)};
}

std::optional<Instant> instantFromAnswer(const Json& value) {
    if (value.kind() != Json::Kind::Number) {
        const QDateTime time = QDateTime::fromString(value.text(), Qt::ISODateWithMs);
        return time.isValid() ? std::optional(instantOf(time.toMSecsSinceEpoch())) : std::nullopt;
    }
    const QByteArrayList parts = value.bytes().split('.');
    return instantOf((parts.size() == 1 ? parts[0] : parts[0] + parts[1].leftJustified(3, '0', true)).toLongLong());
}

JsonArray dateArray(QDate date) {
    return JsonArray().add(date.year()).add(date.month()).add(date.day());
}

} // namespace redrive
