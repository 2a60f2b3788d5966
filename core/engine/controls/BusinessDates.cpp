#include "core/engine/controls/BusinessDates.h"

#include "core/domain/Text.h"
#include "core/engine/commands/Fields.h"

namespace redrive::engine {

QDate storedDate(sql::Database& database, const QString& type) {
    sql::Rows row = database.select("SELECT date FROM business_dates WHERE type = ?", type);
    return row.next() ? row.date() : QDate{};
}

Listing businessDateListing() {
    return {"type, date", "business_dates", {}, "type", [](sql::Rows& row) {
                const QString type = row.text();
                return JsonObject()
                    .add("type", type)
                    .add("description", type == BusinessDateType ? "Business Date" : "Close of Business Date")
                    .add("date", dateArray(row.date()));
            }};
}

Outcome<JsonObject> updateBusinessDate(Execution& execution) {
    Fields fields(execution.body, "businessdate");
    const QString type = fields.text("type", 100, Fields::Need::Required);
    const QDate date = fields.date("date", Fields::Need::Required);
    if (!type.isEmpty() && type != BusinessDateType && type != CobDateType)
        fields.reject("type", "is.not.one.of.expected.enumerations", Text::tr("type is BUSINESS_DATE or COB_DATE."),
                      {type});
    if (const Outcome<> valid = fields.verdict(); !valid)
        return refuse(valid.error());
    const Controls& controls = execution.scope.controls();
    if (!controls.businessDateEnabled)
        return refuse(ApiError::domainRule(
            {"business.date.is.not.enabled", Text::tr("The setting enable-business-date is off.")}));

    JsonObject changes;
    const auto move = [&](const QString& moved, QDate to) {
        if (execution.database().run("UPDATE business_dates SET date = ? WHERE type = ? AND date <> ?", to, moved, to))
            changes.add(moved.toUtf8(), dateArray(to));
    };
    move(type, date);
    if (type == BusinessDateType && controls.adjustsCobDate)
        move(CobDateType, date.addDays(-1));
    return JsonObject().add("changes", changes);
}

QByteArray businessDateRequest(const QString& type, QDate date) {
    return JsonObject()
        .add("type", type)
        .add("date", isoText(date))
        .add("dateFormat", "yyyy-MM-dd")
        .add("locale", "en")
        .text();
}

} // namespace redrive::engine
