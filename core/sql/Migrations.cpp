#include "core/sql/Migrations.h"

#include "core/domain/PrivateFiles.h"
#include "core/domain/Text.h"
#include "core/sql/Transaction.h"

#include <QDir>

namespace redrive::sql {

namespace {

int versionOf(const QString& fileName) {
    return fileName.section('_', 0, 0).toInt();
}

void runScript(Database& database, QString script) {
    const bool sqlite = database.dialect() == Dialect::Sqlite;
    script.replace("{ID}", sqlite ? "INTEGER PRIMARY KEY AUTOINCREMENT" : "BIGSERIAL PRIMARY KEY");
    script.replace("{BLOB}", sqlite ? "BLOB" : "BYTEA");
    for (const QString& statement : script.split(";\n")) {
        if (!statement.trimmed().isEmpty())
            database.execute(statement);
    }
}

} // namespace

int newestMigration(const QString& folder) {
    return versionOf(QDir(folder).entryList({"*.sql"}, QDir::Files, QDir::Name | QDir::Reversed).value(0));
}

Result<> migrate(Database& database, const QString& folder) {
    const QStringList files = QDir(folder).entryList({"*.sql"}, QDir::Files, QDir::Name);
    if (files.isEmpty())
        return fail(ErrorCode::Storage, Text::tr("There are no migrations in %1.").arg(folder));
    return guarded([&]() -> Result<> {
        Transaction transaction(database);
        if (database.dialect() == Dialect::Postgres) {
            database.execute("SET LOCAL client_min_messages = warning");
            database.execute("SELECT pg_advisory_xact_lock(hashtext('redrive migrations'))");
        }
        database.execute(
            "CREATE TABLE IF NOT EXISTS schema_versions (version INTEGER PRIMARY KEY, name TEXT NOT NULL)");
        const qint64 stored = database.integer("SELECT max(version) FROM schema_versions").value_or(0);
        if (stored > versionOf(files.last()))
            return fail(ErrorCode::Storage, Text::tr("This store has format %1, and this Redrive knows formats up to "
                                                     "%2. Upgrade Redrive; the store was not changed.")
                                                .arg(stored)
                                                .arg(versionOf(files.last())));
        for (const QString& file : files) {
            if (versionOf(file) <= stored)
                continue;
            const Result<QByteArray> script = readFile(folder + '/' + file);
            if (!script)
                return fail(script.error());
            runScript(database, QString::fromUtf8(*script));
            database.run("INSERT INTO schema_versions (version, name) VALUES (?, ?)", versionOf(file), file);
        }
        transaction.commit();
        return {};
    });
}

} // namespace redrive::sql
