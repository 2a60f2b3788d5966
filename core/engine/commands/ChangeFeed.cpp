#include "core/engine/commands/ChangeFeed.h"

#include "core/domain/Text.h"
#include "core/engine/commands/Catalog.h"

#include <QUuid>

namespace redrive::engine {

namespace {

std::optional<qint64> positionOf(sql::Database& database, const QString& cursor, qint64 lastChange) {
    if (cursor.isEmpty())
        return 0;
    bool numeric = false;
    const qint64 position = cursor.section('-', 1).toLongLong(&numeric);
    const auto epoch = database.integer("SELECT id FROM epochs WHERE token = ?", cursor.section('-', 0, 0));
    if (!numeric || position < 0 || !epoch)
        return std::nullopt;
    const auto end = database.integer("SELECT starts_after FROM epochs WHERE id > ? ORDER BY id LIMIT 1", *epoch);
    return position <= end.value_or(lastChange) ? std::optional(position) : std::nullopt;
}

QString cursorAt(sql::Database& database, qint64 position) {
    sql::Rows newest = database.select("SELECT token FROM epochs ORDER BY id DESC LIMIT 1");
    return (newest.next() ? newest.text() : QString{}) + '-' + QString::number(position);
}

/// PostgreSQL sends a whole result at once, so large bodies must shorten the page before it is asked for.
qint64 rowsThatFit(sql::Database& database, qint64 position, qint64 limit) {
    if (database.dialect() != sql::Dialect::Postgres)
        return limit;
    return 1 + database
                   .integer("SELECT count(*) FROM (SELECT sum(length(body)) OVER (ORDER BY change_number ROWS "
                            "UNBOUNDED PRECEDING) AS total FROM commands WHERE change_number > ? ORDER BY "
                            "change_number LIMIT ?) sizes WHERE total < ?",
                            position, limit - 1, ChangePageBytes)
                   .value_or(0);
}

using UserNames = QHash<qint64, QByteArray>;

UserNames userNames(sql::Database& database) {
    UserNames names;
    for (sql::Rows rows = database.select("SELECT id, name FROM users"); rows.next();) {
        const qint64 id = rows.integer();
        names.insert(id, rows.bytes());
    }
    return names;
}

JsonObject describeChange(sql::Rows& row, const UserNames& names) {
    const QString action = row.text();
    const CommandType& type = commandType(action, row.text());
    JsonObject item;
    item.add("id", row.integer()).add("actionName", type.action).add("entityName", type.entity);
    item.add("status", row.integer()).add("idempotencyKey", row.text()).add("originalKey", row.text());
    item.add("method", type.method).add("path", type.pathTo(row.integer()));
    item.add("maker", names.value(row.integer())).add("madeAt", row.integer());
    if (const std::optional<qint64> checker = row.optionalInteger())
        item.add("checker", names.value(*checker));
    item.addPresent("checkedAt", row.optionalInteger()).addPresent("statusCode", row.optionalInteger());
    if (const QByteArray result = row.bytes(); !result.isEmpty())
        item.add("result", result);
    item.add("commandAsJson", row.bytes()).addPresent("currency", row.text()).addPresent("customer", row.text());
    return item;
}

} // namespace

void startEpoch(WriteScope& scope) {
    scope.database().run("INSERT INTO epochs (token, starts_after) VALUES (?, ?)",
                         QUuid::createUuid().toString(QUuid::Id128), scope.lastChange());
}

Outcome<QByteArray> changesAfter(sql::Database& database, const QString& cursor, qint64 limit) {
    const qint64 lastChange = lastChangeIn(database);
    std::optional<qint64> position = positionOf(database, cursor, lastChange);
    if (!position)
        return refuse(ApiError::plain(
            410, {"error.msg.cursor.unknown",
                  Text::tr("The cursor is not from this store's history. Read the changes again from the start."),
                  "after"}));
    QByteArray page = R"({"items":[)";
    if (*position < lastChange) {
        const UserNames names = userNames(database);
        sql::Rows rows = database.select(
            "SELECT change_number, action_name, entity_name, id, status, idempotency_key, original_key, target_id, "
            "maker_id, made_at, checker_id, checked_at, status_code, CASE WHEN status <> 1 THEN result END, body, "
            "currency, CASE WHEN status <> 1 THEN (SELECT display_name FROM clients WHERE id = client_id) END "
            "FROM commands WHERE change_number > ? ORDER BY change_number LIMIT ?",
            *position, rowsThatFit(database, *position, limit));
        for (const char* separator = ""; page.size() < ChangePageBytes && rows.next(); separator = ",") {
            position = rows.integer();
            appendJson(page += separator, describeChange(rows, names));
        }
    }
    const JsonObject ending = JsonObject()
                                  .add("cursor", cursorAt(database, *position))
                                  .add("more", *position < lastChange)
                                  .add("remaining", lastChange - *position);
    page.append("],").append(ending.text().sliced(1));
    return page;
}

} // namespace redrive::engine
