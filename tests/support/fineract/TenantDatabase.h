#pragma once

#include "core/domain/CommandStatus.h"
#include "core/sql/Database.h"

namespace redrive::test {

/// A file of shapes/: table definitions and answers, trimmed to what Redrive reads.
[[nodiscard]] QByteArray shapeFile(const QString& name);
/// A member of shapes/answers.json.
[[nodiscard]] QByteArray shape(const QByteArray& name);
/// The body of a withdrawal on the stand-in's business date.
[[nodiscard]] QByteArray withdrawalOf(qint64 amount);

/// By default a withdrawal of its id in money, which failed an hour ago.
struct LoggedCommand {
    qint64 id = 0; ///< 0 for the next one.
    CommandStatus status = CommandStatus::Error;
    QString key; ///< Empty for "key-<id>".
    QString action = "WITHDRAWAL";
    QString entity = "SAVINGSACCOUNT";
    QString url = "/savingsaccounts/1/transactions";
    QByteArray payload;
    int statusCode = 403;
    Duration age = std::chrono::hours(1);
};

/// The tables that Redrive reads of a Fineract tenant, in a new database of a real server. It stays on one thread.
class TenantDatabase {
public:
    explicit TenantDatabase(sql::Dialect dialect);
    /// Another connection to the same tables.
    explicit TenantDatabase(const QUrl& url);

    [[nodiscard]] QUrl url() const { return m_url; }
    sql::Database* operator->() const { return m_database.get(); }

    qint64 add(const LoggedCommand& command) const;
    void setStatus(qint64 id, CommandStatus status) const;
    void remove(qint64 id) const;
    /// The address of a new user with SELECT on these, such as "m_appuser(id,username)", and the password `password`.
    [[nodiscard]] QUrl grant(const QStringList& tables, const QString& password) const;
    /// Ends every other session, as a restart of the database would.
    void dropOtherSessions() const;

private:
    QUrl m_url;
    std::unique_ptr<sql::Database> m_database;
};

} // namespace redrive::test
