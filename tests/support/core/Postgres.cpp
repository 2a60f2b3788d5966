#include "tests/support/core/Postgres.h"

#include "core/sql/Database.h"
#include "tests/support/core/Suite.h"

#include <QUuid>

namespace redrive::test {

QUrl newPostgresDatabase() {
    const QUrl url(qEnvironmentVariable("REDRIVE_TEST_POSTGRES"));
    if (url.isEmpty())
        must<void>(fail(ErrorCode::Unavailable, "No PostgreSQL: run this through tests/support/with-servers."));
    return newDatabaseOn(url);
}

QUrl newDatabaseOn(QUrl server) {
    const QString name = "test_" + QUuid::createUuid().toString(QUuid::Id128);
    must(sql::Database::openServer(server))->execute("CREATE DATABASE " + name);
    server.setPath('/' + name);
    return server;
}

} // namespace redrive::test
