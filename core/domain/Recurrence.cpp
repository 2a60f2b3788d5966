#include "core/domain/Recurrence.h"

#include "core/domain/Text.h"

#include <QLocale>

namespace redrive {

namespace {

qint64 roundedUp(qint64 value, qint64 step) {
    return (value + step - 1) / step * step;
}

int monthNumber(int year, int month) {
    return year * 12 + month - 1;
}

QDate dayInMonth(qint64 number, int day) {
    const QDate first(int(number / 12), int(number % 12) + 1, 1);
    return first.addDays(std::min(day, first.daysInMonth()) - 1);
}

/// Months are counted from the anchor and never from the last due date, so a day cut short comes back.
QDate firstByMonths(const Recurrence& rule, QDate date) {
    const int unitMonths = rule.unit == Recurrence::Unit::Years ? 12 : 1;
    qint64 anchor = monthNumber(rule.from.year(), unitMonths == 12 ? rule.month : rule.from.month());
    if (dayInMonth(anchor, rule.day) < rule.from)
        anchor += unitMonths;
    const qint64 step = qint64(unitMonths) * rule.interval;
    const qint64 number =
        anchor + roundedUp(std::max<qint64>(0, monthNumber(date.year(), date.month()) - anchor), step);
    const QDate due = dayInMonth(number, rule.day);
    return due < date ? dayInMonth(number + step, rule.day) : due;
}

} // namespace

QDate Recurrence::firstFrom(QDate date) const {
    date = std::max(date, from);
    const QDate due =
        unit >= Unit::Months
            ? firstByMonths(*this, date)
            : from.addDays(roundedUp(from.daysTo(date), qint64(interval) * (unit == Unit::Weeks ? 7 : 1)));
    return till.isValid() && due >= till ? QDate() : due;
}

QString Recurrence::text() const {
    const QStringList single{Text::tr("Daily"), Text::tr("Weekly"), Text::tr("Monthly"), Text::tr("Yearly")};
    const QStringList several{Text::tr("Every %1 days"), Text::tr("Every %1 weeks"), Text::tr("Every %1 months"),
                              Text::tr("Every %1 years")};
    QString often = interval == 1 ? single.at(int(unit)) : several.at(int(unit)).arg(interval);
    if (unit == Unit::Months)
        return Text::tr("%1 on day %2").arg(often, QString::number(day));
    if (unit == Unit::Years)
        return Text::tr("%1 on %2 %3").arg(often, QString::number(day), QLocale::c().monthName(month));
    return often;
}

} // namespace redrive
