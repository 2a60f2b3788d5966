#include "ui/models/Wording.h"

#include "ui/models/Session.h"

#include <QLocale>

namespace redrive::ui {

QString plainTip(const QString& text) {
    if (text.isEmpty())
        return {};
    const QString wrapping = text.size() > 80 ? "pre-wrap" : "pre";
    return "<p style='white-space:" + wrapping + "'>" + clipped(text, 1000).toHtmlEscaped() + "</p>";
}

QString plainCaption(QString text) {
    return text.replace('&', "&&");
}

QString clipped(const QString& text, qsizetype length) {
    if (text.size() <= length)
        return text;
    return text.left(text[length - 2].isHighSurrogate() ? length - 2 : length - 1) + u'…';
}

QString shortTime(Instant at, const Session& session) {
    const QDateTime wall = wallTime(at, session.account().timeZone);
    const QDate today = session.status().calendarDay;
    const QString time = wall.toString(u"HH:mm");
    if (wall.date() == today)
        return Text::tr("Today %1").arg(time);
    if (wall.date() == today.addDays(-1))
        return Text::tr("Yesterday %1").arg(time);
    return wall.date().daysTo(today) < 300 ? QLocale::c().toString(wall, u"d MMM HH:mm") : dateText(wall.date());
}

QString fullTime(Instant at, const Session& session) {
    const QDateTime wall = wallTime(at, session.account().timeZone);
    return dateText(wall.date()) + wall.toString(u" HH:mm:ss t");
}

QString casesText(qint64 count) {
    return countText(count, Text::tr("case"), Text::tr("cases"));
}

QString dotted(QStringList parts) {
    parts.removeAll(QString());
    return parts.join(u" · ");
}

QString serverTitle(const Session& session) {
    return desk::serverTitle(session.connection(), session.account());
}

QString dateStanding(const desk::Status& status) {
    if (!status.server.settings.businessDateOn)
        return Text::tr("follows the calendar");
    const qint64 behind = status.daysBehind();
    const QString days = countText(std::abs(behind), Text::tr("day"), Text::tr("days"));
    return behind == 0 ? Text::tr("on time") : (behind > 0 ? Text::tr("%1 behind") : Text::tr("%1 ahead")).arg(days);
}

QString outcomesText(const desk::Run& run) {
    using enum desk::Outcome;
    const auto some = [](int count, const QString& words) {
        return count > 0 ? words.arg(countText(count)) : QString();
    };
    return dotted({Text::tr("%1 done").arg(countText(run.count(Succeeded))),
                   some(run.count(Failed), Text::tr("%1 failed")),
                   some(run.count(AwaitingApproval), Text::tr("%1 awaiting approval")),
                   some(run.count(Unknown), Text::tr("%1 unknown")), some(run.count(NotSent), Text::tr("%1 not sent")),
                   some(run.waiting(), Text::tr("%1 waiting"))});
}

} // namespace redrive::ui
