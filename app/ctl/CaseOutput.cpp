#include "app/ctl/CaseOutput.h"

namespace redrive::ctl {

JsonObject caseJson(const desk::CaseRow& row, const std::optional<JsonArray>& attempts) {
    const desk::Case& item = row.item;
    return JsonObject()
        .add("id", item.id)
        .add("state", nameOf(row.state))
        .add("cause", item.cause)
        .add("causeTitle", item.causeTitle)
        .add("attempts", RawJson{attempts ? attempts->text() : jsonText(item.attempts)})
        .add("amount", item.amount ? std::optional(item.amount->text()) : std::nullopt)
        .addPresent("currency", item.currency)
        .add("command", item.command)
        .add("subject", item.subject)
        .addPresent("customer", item.customer)
        .add("maker", item.maker)
        .addPresent("owner", item.owner)
        .addPresent("fields", row.fields)
        .add("openedAt", isoText(item.firstAt))
        .add("lastAttemptAt", isoText(item.lastAt))
        .add("verdict", nameOf(verdictOf(row.outlook)))
        .add("outlook", labelOf(row.outlook));
}

JsonObject totalsJson(const Totals& totals) {
    JsonObject json;
    for (const auto& [currency, amount] : totals.asKeyValueRange())
        json.add(currency.toUtf8(), amount.text());
    return json;
}

QString timeText(Instant instant, const QTimeZone& zone) {
    return wallTime(instant, zone).toString(u"yyyy-MM-dd HH:mm:ss t");
}

} // namespace redrive::ctl
