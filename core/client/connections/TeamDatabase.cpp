#include "core/client/connections/TeamDatabase.h"

#include "core/domain/Text.h"
#include "core/sql/Migrations.h"

namespace redrive::client {

namespace {

constexpr auto TeamMigrations = ":/migrations/team";

Result<std::unique_ptr<sql::Database>> connectToTeam(QUrl url, const QString& password) {
    if (!url.scheme().startsWith("postgres"))
        return fail(ErrorCode::InvalidInput,
                    Text::tr("A team's database looks like postgresql://user@host:5432/name."));
    if (!password.isEmpty())
        url.setPassword(password, QUrl::DecodedMode);
    auto database = sql::Database::openServer(url);
    // Desks take turns, so one that stalls must lose its turn.
    const Result<> ready = database ? sql::guarded([&] {
        (*database)->execute("SET search_path = redrive_team; SET idle_in_transaction_session_timeout = '20s'; "
                             "SET statement_timeout = '30s'");
    })
                                    : fail(database.error());
    return ready.transform([&] { return std::move(*database); });
}

Result<> checkOperatorsRights(sql::Database& team) {
    if (team.integer("SELECT to_regclass('journal') IS NULL") == 1)
        return fail(ErrorCode::NoPermission, Text::tr("This database has no team that this role may join. Its owner "
                                                      "makes one with \"redrivectl team setup\"."));
    const qint64 stored = team.integer("SELECT max(version) FROM schema_versions").value_or(0);
    if (const int known = sql::newestMigration(TeamMigrations); stored != known)
        return fail(ErrorCode::Conflict,
                    stored > known ? Text::tr("The team's database has a newer format. Upgrade Redrive.")
                                   : Text::tr("The team's database has an older format. Its owner upgrades it with "
                                              "\"redrivectl team setup\"."));
    if (team.integer("SELECT has_table_privilege('journal', 'DELETE, TRUNCATE') OR has_any_column_privilege('journal', "
                     "'UPDATE') OR pg_has_role(relowner, 'MEMBER') FROM pg_class WHERE oid = 'journal'::regclass") == 1)
        return fail(ErrorCode::NoPermission,
                    Text::tr("This database role could alter the team's journal. Connect as "
                             "a member of the role that \"redrivectl team setup\" was given."));
    return {};
}

} // namespace

Result<> setUpTeam(const QUrl& url, const QString& password, const QString& role) {
    return connectToTeam(url, password).and_then([&](const std::unique_ptr<sql::Database>& team) {
        return sql::guarded([&]() -> Result<> {
            QString name;
            if (sql::Rows row = team->select("SELECT quote_ident(rolname) FROM pg_roles WHERE rolname = ? AND NOT "
                                             "pg_has_role(oid, current_user, 'MEMBER')",
                                             role);
                row.next())
                name = row.text();
            if (name.isEmpty())
                return fail(ErrorCode::InvalidInput,
                            Text::tr("The operators' role must exist, and be neither the owner nor a superuser. Make "
                                     "one with CREATE ROLE."));
            team->execute("CREATE SCHEMA IF NOT EXISTS redrive_team");
            return sql::migrate(*team, TeamMigrations).transform([&] {
                constexpr auto AppendToJournal = "INSERT (desk, entry, at, user_name, action, queue, case_id, run, "
                                                 "reason, before, after, outcome, details) ON journal";
                for (const char* rights :
                     {"USAGE ON SCHEMA redrive_team", "SELECT ON schema_versions, journal", "SELECT, INSERT ON team",
                      "SELECT, INSERT, UPDATE ON runs", "USAGE ON run_numbers, run_changes", AppendToJournal})
                    team->execute(QString("GRANT %1 TO %2").arg(rights, name));
            });
        });
    });
}

Result<std::unique_ptr<sql::Database>> openTeam(const QUrl& url, const QString& password) {
    return connectToTeam(url, password).and_then([](std::unique_ptr<sql::Database> team) {
        return sql::guarded([&] { return checkOperatorsRights(*team); }).transform([&] { return std::move(team); });
    });
}

} // namespace redrive::client
