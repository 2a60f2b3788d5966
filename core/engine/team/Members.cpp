#include "core/engine/team/Members.h"

#include "core/engine/flows/Transaction.h"
#include "core/engine/store/Store.h"

namespace redrive::engine {

void joinTeam(WriteScope& scope, qint64 print) {
    sql::Database& database = scope.database();
    if (database.dialect() == sql::Dialect::Sqlite) {
        database.run("DELETE FROM engines");
        // After a start or a failed commit, stored calls may have no caller. Those that have one get longer leases.
        constexpr std::chrono::seconds Lease(40);
        database.run("UPDATE flow_transactions SET due_at = ? WHERE phase = ? AND due_at IS NULL", scope.now() + Lease,
                     flows::Phase::Calling);
    }
    database.run("INSERT INTO engines (id, configuration_print) VALUES (?, ?) ON CONFLICT DO NOTHING", scope.engine(),
                 print);
}

bool teamAgrees(WriteScope& scope) {
    return scope.database().integer("SELECT count(DISTINCT configuration_print) FROM engines") <= 1;
}

std::vector<qint64> absentEngines(sql::Database& database) {
    std::vector<qint64> absent;
    for (sql::Rows rows = database.select("SELECT id FROM engines WHERE NOT EXISTS (SELECT 1 FROM pg_stat_activity "
                                          "WHERE application_name = CAST(? AS TEXT) || engines.id)",
                                          EngineSessionPrefix);
         rows.next();)
        absent.push_back(rows.integer());
    return absent;
}

void dismissEngine(WriteScope& scope, qint64 engine) {
    scope.database().run("DELETE FROM engines WHERE id = ?", engine);
    releaseOrphanedCalls(scope.database());
}

void releaseOrphanedCalls(sql::Database& database) {
    database.run("UPDATE flow_transactions SET due_at = 0 WHERE due_at IS NOT NULL AND phase = ? AND "
                 "NOT EXISTS (SELECT 1 FROM engines e WHERE e.id = engine_id)",
                 flows::Phase::Calling);
}

void announceSettled(WriteScope& scope) {
    if (scope.database().dialect() == sql::Dialect::Postgres)
        scope.database().defer("SELECT pg_notify(?, ?)", SettledChannel, scope.engine());
}

} // namespace redrive::engine
