#include "core/engine/commands/ChangeFeed.h"

#include "core/engine/commands/Catalog.h"

namespace redrive::engine {

namespace {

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

Feed commandFeed(sql::Database& database) {
    return {"commands",
            "action_name, entity_name, id, status, idempotency_key, original_key, target_id, maker_id, "
            "made_at, checker_id, checked_at, status_code, CASE WHEN status <> 1 THEN result END, body, "
            "currency, CASE WHEN status <> 1 THEN (SELECT display_name FROM clients WHERE id = client_id) END",
            "body", [names = userNames(database)](sql::Rows& row) { return describeChange(row, names); }};
}

} // namespace redrive::engine
