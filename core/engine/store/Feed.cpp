#include "core/engine/store/Feed.h"

#include "core/domain/Text.h"
#include "core/engine/store/Counter.h"

#include <QUuid>

namespace redrive::engine {

namespace {

std::optional<qint64> positionOf(sql::Database& database, const Feed& feed, const QString& cursor, qint64 lastChange) {
    if (cursor.isEmpty())
        return 0;
    bool numeric = false;
    const qint64 position = cursor.section('-', 1).toLongLong(&numeric);
    const auto epoch = database.integer("SELECT id FROM epochs WHERE token = ?", cursor.section('-', 0, 0));
    if (!numeric || position < 0 || !epoch)
        return std::nullopt;
    const auto end =
        feed.counter
            ? database.integer("SELECT value FROM epoch_counters WHERE name = ? AND epoch_id > ? ORDER BY epoch_id "
                               "LIMIT 1",
                               feed.counter, *epoch)
            : database.integer("SELECT starts_after FROM epochs WHERE id > ? ORDER BY id LIMIT 1", *epoch);
    return position <= end.value_or(lastChange) ? std::optional(position) : std::nullopt;
}

QString cursorAt(sql::Database& database, qint64 position) {
    sql::Rows newest = database.select("SELECT token FROM epochs ORDER BY id DESC LIMIT 1");
    return (newest.next() ? newest.text() : QString{}) + '-' + QString::number(position);
}

/// PostgreSQL sends a whole result at once, so large bodies must shorten the page before it is asked for.
qint64 rowsThatFit(sql::Database& database, const Feed& feed, qint64 position, qint64 limit) {
    if (database.dialect() != sql::Dialect::Postgres)
        return limit;
    return 1 + database
                   .integer(QString("SELECT count(*) FROM (SELECT sum(length(%1)) OVER (ORDER BY change_number ROWS "
                                    "UNBOUNDED PRECEDING) AS total FROM %2 WHERE change_number > ? ORDER BY "
                                    "change_number LIMIT ?) sizes WHERE total < ?")
                                .arg(feed.largeColumn, feed.table),
                            position, limit - 1, ChangePageBytes)
                   .value_or(0);
}

} // namespace

void startEpoch(WriteScope& scope) {
    const auto epoch = scope.database().insert("INSERT INTO epochs (token, starts_after) VALUES (?, ?)",
                                               QUuid::createUuid().toString(QUuid::Id128), scope.lastChange());
    scope.database().run("INSERT INTO epoch_counters SELECT CAST(? AS BIGINT), name, value FROM counters", epoch);
}

Outcome<QByteArray> feedPage(sql::Database& database, const Feed& feed, const QString& cursor, qint64 limit) {
    const qint64 lastChange = feed.counter ? Counter::read(database, feed.counter) : lastChangeIn(database);
    std::optional<qint64> position = positionOf(database, feed, cursor, lastChange);
    if (!position)
        return refuse(ApiError::plain(
            410, {"error.msg.cursor.unknown",
                  Text::tr("The cursor is not from this store's history. Read the changes again from the start."),
                  "after"}));
    std::string page = R"({"items":[)";
    if (*position < lastChange) {
        sql::Rows rows = database.select(
            QString("SELECT change_number, %1 FROM %2 WHERE change_number > ? ORDER BY change_number LIMIT ?")
                .arg(feed.columns, feed.table),
            *position, rowsThatFit(database, feed, *position, limit));
        for (const char* separator = ""; std::ssize(page) < ChangePageBytes && rows.next(); separator = ",") {
            position = rows.integer();
            appendJson(page += separator, feed.describe(rows));
        }
    }
    const JsonObject ending = JsonObject()
                                  .add("cursor", cursorAt(database, *position))
                                  .add("more", *position < lastChange)
                                  .add("remaining", lastChange - *position);
    return QByteArray::fromStdString(page.append("],").append(ending.text().constData() + 1));
}

} // namespace redrive::engine
