#include "tests/support/core/Postgres.h"

#include "core/sql/Database.h"
#include "tests/support/core/Suite.h"

#include <QUuid>

namespace redrive::test {

QUrl newPostgresDatabase() {
    QUrl url(qEnvironmentVariable("REDRIVE_TEST_POSTGRES"));
    if (url.isEmpty())
        must<void>(fail(ErrorCode::Unavailable, "No PostgreSQL: run this through tests/support/with-servers."));
    const QString name = "test_" + QUuid::createUuid().toString(QUuid::Id128);
    must(sql::Database::openServer(url))->execute("CREATE DATABASE " + name);
    url.setPath('/' + name);
    return url;
}

} // namespace redrive::test
