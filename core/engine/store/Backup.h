#pragma once

#include "core/domain/Time.h"

namespace redrive::engine {

/// Copies the folder's SQLite store, as of one moment, into a new file. An engine may be running on it.
[[nodiscard]] Result<> backUpStore(const QString& dataFolder, const QString& file);

/// Makes a checked copy of `file` the folder's store, while no engine runs there. A store that is there already is
/// refused, unless `replace` is set: then it is moved into a folder, whose path is returned.
[[nodiscard]] Result<QString> restoreStore(const QString& file, const QString& dataFolder, bool replace, Instant now);

} // namespace redrive::engine
