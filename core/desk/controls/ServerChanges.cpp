#include "core/desk/controls/ServerChanges.h"

#include "core/desk/Desk.h"
#include "core/desk/index/Index.h"
#include "core/domain/Json.h"
#include "core/domain/Text.h"

namespace redrive::desk {

namespace {

void addChange(Index& index, const ServerChange& change) {
    index.database().run("INSERT INTO server_changes (kind, at, user, title) VALUES (?, ?, ?, ?)", change.kind,
                         change.at, change.user, change.title);
    index.touch();
}

void addDateChange(Index& index, QDate date, Instant at, const QString& user) {
    addChange(index,
              {ServerChange::Kind::BusinessDate, at, user, Text::tr("Business date moved to %1").arg(dateText(date))});
    index.setFact("feed.loggedDate", isoText(date).toLatin1());
}

} // namespace

void noteLoggedChange(Index& index, const client::CommandRow& row) {
    const Instant at = row.checkedAt.value_or(row.madeAt);
    if (row.entity == u"CONFIGURATION") {
        const bool isList = Json::parseOrMissing(row.payload)["stringValue"].text().contains(".msg.");
        addChange(index, {ServerChange::Kind::Setting, at, row.maker,
                          isList ? Text::tr("Recoverable codes changed")
                                 : Text::tr("Setting %1 changed").arg(row.path.section('/', -1))});
    } else if (row.entity == u"BUSINESS_DATE") {
        const Json payload = Json::parseOrMissing(row.payload);
        const Result<QDate> date =
            dateFromRequest(payload["date"], payload["dateFormat"].text(), payload["locale"].text());
        if (date && payload["type"].text() == "BUSINESS_DATE")
            addDateChange(index, *date, at, row.maker);
    }
}

void noteUnloggedDateChange(Index& index) {
    const client::Settings& settings = index.server().settings;
    const QByteArray seen = isoText(settings.businessDate).toLatin1();
    const QByteArray before = index.fact("feed.seenDate");
    if (settings.businessDateOn && !before.isEmpty() && before != seen && index.fact("feed.loggedDate") != seen)
        addDateChange(index, settings.businessDate, index.now(), {});
    index.setFact("feed.seenDate", seen);
}

std::vector<ServerChange> changesBetween(Index& index, Instant from, Instant to) {
    std::vector<ServerChange> changes;
    sql::Rows rows = index.database().select(
        "SELECT kind, at, user, title FROM server_changes WHERE at >= ? AND at <= ? ORDER BY at", from, to);
    while (rows.next())
        changes.push_back({rows.as<ServerChange::Kind>(), rows.instant(), rows.text(), rows.text()});
    return changes;
}

Result<std::vector<ServerChange>> serverChanges(Desk& desk, Instant from, Instant to) {
    return desk.read([&](Index& index) { return changesBetween(index, from, to); });
}

} // namespace redrive::desk
