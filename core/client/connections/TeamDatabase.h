#pragma once

#include "core/sql/Database.h"

namespace redrive::client {

/// Makes or upgrades a team's tables, as their owner, and gives `role` an operator's rights on them.
[[nodiscard]] Result<> setUpTeam(const QUrl& url, const QString& password, const QString& role);

/// For a desk. Refuses tables of another version, and a role that could alter the journal.
[[nodiscard]] Result<std::unique_ptr<sql::Database>> openTeam(const QUrl& url, const QString& password);

/// PostgreSQL cannot store a NUL in text.
[[nodiscard]] inline QString storableText(QString text) {
    return text.replace(QChar::Null, QChar::ReplacementCharacter);
}

} // namespace redrive::client
