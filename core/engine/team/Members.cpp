#include "core/engine/team/Members.h"

#include "core/engine/store/Store.h"

namespace redrive::engine {

void joinTeam(WriteScope& scope, qint64 print) {
    sql::Database& database = scope.database();
    if (database.dialect() == sql::Dialect::Sqlite)
        database.run("DELETE FROM engines");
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
}

} // namespace redrive::engine
