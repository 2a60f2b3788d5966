#include "core/desk/Desk.h"
#include "core/desk/controls/ControlChange.h"
#include "core/desk/index/Index.h"
#include "core/domain/JsonWriter.h"
#include "core/domain/Text.h"

namespace redrive::desk {

namespace {

QString warningOn(QDate from, QDate to) {
    const qint64 days = from.daysTo(to);
    if (days < 0)
        return Text::tr("This moves the business date back by %1. Requests dated after %2 will fail. A Fineract server "
                        "would also pay the standing instructions of a repeated day again; Redrive's engine does not.")
            .arg(countText(-days, Text::tr("day"), Text::tr("days")), dateText(to));
    if (days > 1)
        return Text::tr("This moves the business date on by %1 days. The days in between get no close of business, and "
                        "their standing instructions are not paid.")
            .arg(countText(days));
    return {};
}

} // namespace

Result<DateChange> previewDateChange(Desk& desk, QDate to) {
    if (!to.isValid())
        return fail(ErrorCode::InvalidInput, Text::tr("That is not a date."));
    return desk.read([&](Index& index) -> Result<DateChange> {
        const client::Server& server = index.server();
        if (!server.settings.businessDateOn)
            return fail(ErrorCode::Refused, Text::tr("The business date is switched off on this server "
                                                     "(enable-business-date), so it follows the calendar."));
        if (const Result<> allowed = checkMayChange(server.account, DateChangeCause); !allowed)
            return fail(allowed.error());
        const QDate from = server.settings.businessDate;
        const Instant now = index.now();
        DateChange change{.from = from, .to = to, .warning = warningOn(from, to)};
        if (const QDate today = wallTime(now, server.account.timeZone).date(); to > today)
            change.remark = Text::tr("That is ahead of the tenant's calendar, which shows %1.").arg(dateText(today));
        for (const Case& each : index.cases().all()) {
            if (each.isListed(now) && !isClosed(each.state(now)) &&
                (each.effectiveDate > from) != (each.effectiveDate > to))
                (to > from ? change.unblocked : change.blocked).push_back(each.ref);
        }
        return change;
    });
}

Result<Applied> changeBusinessDate(Desk& desk, const DateChange& change, const QString& reason, bool warningConfirmed) {
    if (const QString warning = warningOn(change.from, change.to); !warning.isEmpty() && !warningConfirmed)
        return fail(ErrorCode::InvalidInput, Text::tr("%1 It needs a further confirmation.").arg(warning));
    const QByteArray body = JsonObject()
                                .add("type", "BUSINESS_DATE")
                                .add("date", isoText(change.to))
                                .add("dateFormat", "yyyy-MM-dd")
                                .add("locale", "en")
                                .text();
    const auto unmoved = [&](const client::Server& server) -> Result<> {
        if (server.settings.businessDate == change.from)
            return {};
        return fail(ErrorCode::Conflict,
                    Text::tr("Someone has moved the business date to %1 meanwhile. Nothing was changed.")
                        .arg(dateText(server.settings.businessDate)));
    };
    return sendControlChange(
        desk,
        {{"POST", "/businessdate", body},
         {.action = "business-date", .reason = reason, .before = isoText(change.from), .after = isoText(change.to)},
         unmoved});
}

} // namespace redrive::desk
