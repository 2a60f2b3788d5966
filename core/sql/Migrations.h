#pragma once

#include "core/sql/Database.h"

namespace redrive::sql {

/// Applies the folder's files named NNN_what.sql that the store lacks, all in one transaction. A store written by
/// a newer version is refused untouched.
///
/// A statement ends with a semicolon at the end of a line. {ID} is a generated primary key that is never reused,
/// and {BLOB} a column of bytes.
[[nodiscard]] Result<> migrate(Database& database, const QString& folder);

/// The format that `migrate` leaves.
[[nodiscard]] int newestMigration(const QString& folder);

} // namespace redrive::sql
