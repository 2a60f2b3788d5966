#include "core/engine/store/Store.h"

#include "core/domain/PrivateFiles.h"
#include "core/domain/Text.h"
#include "core/sql/Migrations.h"
#include "core/sql/Transaction.h"

#include <QFile>
#include <QUrlQuery>
#include <QUuid>

namespace redrive::engine {

namespace {

QString databaseNote(const QString& dataFolder) {
    return dataFolder + "/database.url";
}

QByteArray withoutPassword(const QUrl& database) {
    QUrl url = database.adjusted(QUrl::RemovePassword);
    QUrlQuery options(url);
    options.removeAllQueryItems("password");
    url.setQuery(options);
    return url.toEncoded();
}

/// A folder stands for one store, so that naming the folder is enough.
Result<> checkDatabase(const StoreAddress& address) {
    if (!address.database.isValid() || !address.database.scheme().startsWith("postgres"))
        return fail(ErrorCode::InvalidInput,
                    Text::tr("The engine's database address looks like postgresql://user@host:5432/name."));
    const QByteArray remembered = readFile(databaseNote(address.dataFolder)).value_or(QByteArray{}).trimmed();
    if (hasStore(address.dataFolder) && remembered != withoutPassword(address.database))
        return fail(
            ErrorCode::InvalidInput,
            Text::tr("%1 belongs to another store. Give this database a folder of its own.").arg(address.dataFolder));
    return {};
}

Result<std::unique_ptr<sql::Database>> connectToServer(QUrl url, qint64 engine) {
    // A server that is cut off is given up within about ten seconds, unless the address says otherwise.
    QUrlQuery options("keepalives_idle=5&keepalives_interval=2&tcp_user_timeout=10000" +
                      (url.hasQuery() ? '&' + url.query(QUrl::FullyEncoded) : QString()));
    if (engine != 0)
        options.addQueryItem("application_name", EngineSessionPrefix + QString::number(engine));
    url.setQuery(options);
    return sql::Database::openServer(url);
}

void startHistory(sql::Database& database, Instant now) {
    // A store that exists opens without a turn, which a stalled engine may be holding.
    if (database.integer("SELECT 1 FROM store"))
        return;
    sql::Transaction transaction(database);
    takeWriteTurn(database);
    if (database.integer("SELECT 1 FROM store"))
        return;
    database.run("INSERT INTO store (uuid, time_zone, sample, scheduler_active) VALUES (?, 'UTC', 0, 1)",
                 QUuid::createUuid().toString(QUuid::WithoutBraces));
    const QDate today = wallTime(now, QTimeZone::utc()).date();
    database.run("INSERT INTO business_dates (type, date) VALUES ('BUSINESS_DATE', ?), ('COB_DATE', ?)", today,
                 today.addDays(-1));
    transaction.commit();
}

} // namespace

QString storeFile(const QString& dataFolder) {
    return dataFolder + "/engine.db";
}

bool hasStore(const QString& dataFolder) {
    return QFile::exists(storeFile(dataFolder)) || QFile::exists(databaseNote(dataFolder));
}

bool isOnServer(const StoreAddress& address) {
    return !address.database.isEmpty() || QFile::exists(databaseNote(address.dataFolder));
}

Result<std::unique_ptr<FileLock>> lockDataFolder(const QString& dataFolder) {
    if (const Result<> made = makePrivateFolder(dataFolder); !made)
        return fail(made.error());
    auto lock = FileLock::take(dataFolder + "/engine.lock", FileLock::IfHeld::Fail);
    if (!lock && lock.error().code == ErrorCode::Conflict)
        return fail(ErrorCode::Conflict,
                    Text::tr("Another engine is already running on %1. Stop it first.").arg(dataFolder));
    return lock;
}

Result<std::unique_ptr<sql::Database>> connectToStore(const StoreAddress& address) {
    if (!address.database.isEmpty())
        return connectToServer(address.database, address.engine);
    if (const QString note = databaseNote(address.dataFolder); QFile::exists(note))
        return readFile(note).and_then(
            [&](const QByteArray& url) { return connectToServer(QUrl::fromEncoded(url.trimmed()), address.engine); });
    return sql::Database::openFile(storeFile(address.dataFolder));
}

Result<std::unique_ptr<sql::Database>> openStore(const StoreAddress& address, Instant now) {
    const bool onServer = !address.database.isEmpty();
    auto database = (onServer ? checkDatabase(address) : Result<>{})
                        .and_then([&] { return makePrivateFolder(address.dataFolder); })
                        .and_then([&] { return connectToStore(address); });
    if (!database)
        return database;
    const Result<> ready =
        sql::migrate(**database, ":/migrations/engine")
            .and_then([&] { return sql::guarded([&] { startHistory(**database, now); }); })
            .and_then([&] {
                return onServer ? writePrivateFile(databaseNote(address.dataFolder), withoutPassword(address.database))
                                : Result<>{};
            });
    if (!ready)
        return fail(ready.error());
    return database;
}

StoreInfo storeInfo(sql::Database& database) {
    sql::Rows row = database.select("SELECT uuid, time_zone, sample FROM store");
    if (!row.next())
        throw sql::Failure(sql::Failure::Kind::Other, Text::tr("The store has lost its identity."));
    return {row.text(), QTimeZone(row.bytes()), row.boolean()};
}

void takeWriteTurn(sql::Database& database) {
    if (database.dialect() == sql::Dialect::Postgres)
        database.run("SELECT pg_advisory_xact_lock(hashtext('redrive writer'))");
}

void shareWriteTurn(sql::Database& database) {
    database.execute("SELECT pg_advisory_xact_lock_shared(hashtext('redrive writer'))");
}

} // namespace redrive::engine
