#pragma once

#include <QUrl>

namespace redrive::test {

/// A new, empty database on the server that tests/run starts. Fails the test if there is no such server.
[[nodiscard]] QUrl newPostgresDatabase();
[[nodiscard]] QUrl newDatabaseOn(QUrl server);

} // namespace redrive::test
