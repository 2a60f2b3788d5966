#pragma once

#include "core/client/feeds/CommandFeed.h"
#include "core/desk/Detail.h"

namespace redrive::sql {
class Database;
}

namespace redrive::desk {

/// A row of the command log that belongs to a case.
struct Attempt {
    CaseRef ref = CaseRef::None;
    client::CommandRow row;
};

void saveAttempt(sql::Database& database, CaseRef ref, const client::CommandRow& row);
void dropAttempt(sql::Database& database, qint64 id);
[[nodiscard]] std::optional<Attempt> findAttempt(sql::Database& database, qint64 id);
/// An empty row once the server's log has been forgotten.
[[nodiscard]] client::CommandRow lastAttemptOf(sql::Database& database, const Case& subject);

/// Adds the attempts of a command's case to a timeline, and returns the fields that the last error names.
QStringList describeAttempts(sql::Database& database, CaseRef ref, Detail& detail);

} // namespace redrive::desk
