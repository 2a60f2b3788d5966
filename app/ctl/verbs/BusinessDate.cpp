#include "app/ctl/ControlFlow.h"
#include "app/ctl/DeskAccess.h"
#include "app/ctl/Terminal.h"
#include "core/desk/Status.h"
#include "core/domain/JsonWriter.h"
#include "core/domain/Text.h"

namespace redrive::ctl {

namespace {

Result<Exit> showDates(desk::Desk& desk, const Arguments& arguments) {
    return desk::status(desk).transform([&](const desk::Status& status) {
        const client::Settings& settings = status.server.settings;
        if (arguments.has("--json"))
            printJson(JsonObject()
                          .add("businessDate", isoText(settings.businessDate))
                          .add("cobDate", isoText(settings.cobDate))
                          .text());
        else
            printLine(
                Text::tr("Business date %1 · close of business %2 · the tenant's calendar shows %3")
                    .arg(dateText(settings.businessDate), dateText(settings.cobDate), dateText(status.calendarDay)));
        return Exit::Done;
    });
}

void previewChange(const Arguments& arguments, const desk::DateChange& change) {
    const bool back = change.to < change.from;
    const QString cases =
        countText(qint64((back ? change.blocked : change.unblocked).size()), Text::tr("case"), Text::tr("cases"));
    printPreview(arguments,
                 (back ? Text::tr("Moving from %1 to %2 blocks %3.") : Text::tr("Moving from %1 to %2 unblocks %3."))
                     .arg(dateText(change.from), dateText(change.to), cases));
    for (const QString& line : {change.remark, change.warning}) {
        if (!line.isEmpty())
            printPreview(arguments, line);
    }
}

Result<Exit> setDate(desk::Desk& desk, const Arguments& arguments) {
    const QDate date = QDate::fromString(arguments.text("date"), u"yyyy-MM-dd");
    if (!date.isValid())
        return fail(ErrorCode::InvalidInput,
                    Text::tr("\"%1\" is not a date. Write it as 2027-01-02.").arg(arguments.text("date")));
    const Result<desk::DateChange> change = desk::previewDateChange(desk, date);
    if (!change)
        return fail(change.error());
    if (change->from == change->to)
        return showDates(desk, arguments);
    if (!change->warning.isEmpty() && !arguments.has("--force") && !arguments.has("--dry-run"))
        return fail(ErrorCode::InvalidInput,
                    Text::tr("Nothing was changed. %1 If that is meant, add --force.").arg(change->warning));
    previewChange(arguments, *change);
    return confirmAndChange(arguments, Text::tr("Move the business date to %1").arg(dateText(date)),
                            [&](const QString& reason) {
                                return changeBusinessDate(desk, *change, reason, arguments.has("--force"));
                            })
        .and_then([&] { return showDates(desk, arguments); });
}

} // namespace

Verbs businessDateVerbs() {
    const Options options{{"date", "The new date, as 2027-01-02", Option::Kind::Required},
                          {"--force", "Allow a move back, or by more than a day", Option::Kind::Flag}};
    return {deskVerb("business-date show", "Show the business date and the COB date", {}, showDates),
            deskVerb("business-date set", "Move the business date", options + confirmationOptions(), setDate)};
}

} // namespace redrive::ctl
