#pragma once

#include "core/domain/Result.h"

namespace redrive {

/// Makes the folder if need be, and closes it to everyone but its owner.
[[nodiscard]] Result<> makePrivateFolder(const QString& path);

/// Replaces the file in one step, readable by its owner alone.
[[nodiscard]] Result<> writePrivateFile(const QString& path, const QByteArray& content);

[[nodiscard]] Result<QByteArray> readFile(const QString& path);

} // namespace redrive
