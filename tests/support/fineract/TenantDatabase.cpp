#include "tests/support/fineract/TenantDatabase.h"

#include "core/domain/Json.h"
#include "core/domain/PrivateFiles.h"
#include "tests/support/core/Postgres.h"
#include "tests/support/core/Suite.h"

#include <QUuid>

namespace redrive::test {

namespace {

QString freshName() {
    return "test_" + QUuid::createUuid().toString(QUuid::Id128).left(20);
}

QUrl newMariaDatabase() {
    QUrl url(qEnvironmentVariable("REDRIVE_TEST_MARIADB"));
    if (url.isEmpty())
        must<void>(fail(ErrorCode::Unavailable, "No MariaDB: run this through tests/support/with-servers."));
    const QString name = freshName();
    must(sql::Database::openServer(url))->execute("CREATE DATABASE " + name);
    url.setPath('/' + name);
    return url;
}

} // namespace

QByteArray shapeFile(const QString& name) {
    return must(readFile(REDRIVE_FINERACT_SHAPES "/" + name));
}

QByteArray shape(const QByteArray& name) {
    static const Json answers = must(Json::parse(shapeFile("answers.json")));
    return answers[name].raw().toByteArray();
}

QByteArray withdrawalOf(qint64 amount) {
    return "{ \"transactionDate\": \"2026-12-03\", \"transactionAmount\": " + QByteArray::number(amount) +
           ".10, \"note\": \"né\", \"dateFormat\": \"yyyy-MM-dd\", \"locale\": \"en\" }";
}

TenantDatabase::TenantDatabase(const QUrl& url) : m_url(url), m_database(must(sql::Database::openServer(url))) {}

TenantDatabase::TenantDatabase(sql::Dialect dialect)
    : TenantDatabase(dialect == sql::Dialect::Postgres ? newPostgresDatabase() : newMariaDatabase()) {
    const char* utc = dialect == sql::Dialect::Postgres ? "TIMESTAMP WITH TIME ZONE" : "DATETIME(6)";
    for (const QString& statement : QString::fromUtf8(shapeFile("tenant.sql")).replace("{UTC}", utc).split(';'))
        m_database->execute(statement);
}

qint64 TenantDatabase::add(const LoggedCommand& command) const {
    const qint64 id = command.id > 0
                          ? command.id
                          : m_database->integer("SELECT MAX(id) FROM m_portfolio_command_source").value_or(0) + 1;
    const bool failed = command.status == CommandStatus::Error;
    QString madeAt = isoText(systemNow() - command.age);
    if (m_database->dialect() == sql::Dialect::MariaDb)
        madeAt = madeAt.replace('T', ' ').chopped(1);
    m_database->run("INSERT INTO m_portfolio_command_source (id, status, idempotency_key, action_name, entity_name, "
                    "api_get_url, command_as_json, result_status_code, result, made_on_date_utc, savings_account_id, "
                    "maker_id) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 2)",
                    id, command.status, command.key.isEmpty() ? QString("key-%1").arg(id) : command.key, command.action,
                    command.entity, command.url,
                    QString::fromUtf8(command.payload.isEmpty() ? withdrawalOf(id) : command.payload),
                    failed ? command.statusCode : 200, QString::fromUtf8(failed ? shape("short of funds") : "{}"),
                    madeAt, command.entity == "SAVINGSACCOUNT" ? std::optional(1) : std::nullopt);
    return id;
}

void TenantDatabase::setStatus(qint64 id, CommandStatus status) const {
    m_database->run("UPDATE m_portfolio_command_source SET status = ? WHERE id = ?", status, id);
}

void TenantDatabase::remove(qint64 id) const {
    m_database->run("DELETE FROM m_portfolio_command_source WHERE id = ?", id);
}

QUrl TenantDatabase::grant(const QStringList& tables, const QString& password) const {
    QUrl url = m_url;
    url.setUserName(freshName());
    const bool postgres = m_database->dialect() == sql::Dialect::Postgres;
    m_database->execute(QString(postgres ? "CREATE USER %1 PASSWORD '%2'" : "CREATE USER %1 IDENTIFIED BY '%2'")
                            .arg(url.userName(), password));
    for (const QString& table : tables) {
        const QString name = table.section('(', 0, 0);
        m_database->execute(QString("GRANT SELECT %1 ON %2 TO %3").arg(table.mid(name.size()), name, url.userName()));
    }
    return url;
}

void TenantDatabase::dropOtherSessions() const {
    if (m_database->dialect() == sql::Dialect::Postgres)
        return m_database->execute("SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity "
                                   "WHERE datname = current_database() AND pid <> pg_backend_pid()");
    while (const std::optional<qint64> session = m_database->integer(
               "SELECT id FROM information_schema.processlist WHERE db = DATABASE() AND id <> CONNECTION_ID() "
               "AND command <> 'Killed'"))
        m_database->execute(QString("KILL %1").arg(*session));
}

} // namespace redrive::test
