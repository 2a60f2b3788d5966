#include "core/engine/commands/Audits.h"

#include "core/engine/commands/Catalog.h"
#include "core/engine/ledger/Office.h"

#include <set>

namespace redrive::engine {

namespace {

constexpr std::array StatusNames{"Invalid", "Processed", "Awaiting Approval", "Rejected", "Under Processing", "Error"};

JsonObject describeAudit(sql::Rows& row) {
    const QString action = row.text();
    const CommandType& type = commandType(action, row.text());
    JsonObject audit;
    audit.add("id", row.integer()).add("actionName", type.action).add("entityName", type.entity);
    audit.add("processingResult", StatusNames.at(row.integer())).add("url", type.linkTo(row.integer()));
    audit.add("maker", row.text()).add("madeOnDate", row.integer());
    audit.addPresent("checker", row.text()).addPresent("checkedOnDate", row.optionalInteger());
    audit.addPresent("resourceId", row.optionalInteger()).addPresent("clientId", row.optionalInteger());
    audit.addPresent("clientName", row.text()).addPresent("groupName", row.text());
    if (const std::optional<qint64> account = row.optionalInteger())
        audit.add("savingsAccountNo", accountNumber(*account));
    if (const QByteArray body = row.bytes(); !body.isEmpty())
        audit.add("commandAsJson", body);
    return audit.add("officeName", OfficeName);
}

} // namespace

Listing auditListing(bool withBodies) {
    return Listing(QString("c.action_name, c.entity_name, c.id, c.status, c.target_id, m.name, c.made_at, k.name, "
                           "c.checked_at, c.resource_id, c.client_id, l.display_name, g.name, c.savings_id, ") +
                       (withBodies ? "c.body" : "NULL"),
                   "commands c",
                   "LEFT JOIN users m ON m.id = c.maker_id LEFT JOIN users k ON k.id = c.checker_id LEFT JOIN clients "
                   "l ON l.id = c.client_id LEFT JOIN client_groups g ON g.id = c.group_id",
                   "c.id DESC", describeAudit)
        .where("c.deleted = 0");
}

Outcome<QByteArray> auditSearchTemplate(sql::Database& database, bool withStatuses) {
    JsonArray users;
    for (sql::Rows rows = database.select("SELECT id, name FROM users ORDER BY name"); rows.next();)
        users.add(JsonObject().add("id", rows.integer()).add("username", rows.text()));
    std::set<QString> actions;
    std::set<QString> entities;
    for (const CommandType& type : commandTypes()) {
        actions.insert(type.action);
        entities.insert(type.entity);
    }
    JsonObject choices;
    choices.add("appUsers", users).add("actionNames", JsonArray::of(actions));
    choices.add("entityNames", JsonArray::of(entities));
    JsonArray statuses;
    for (int id = 0; const char* name : StatusNames)
        statuses.add(JsonObject().add("id", id++).add("processingResult", name));
    return (withStatuses ? choices.add("statuses", statuses) : choices).text();
}

} // namespace redrive::engine
