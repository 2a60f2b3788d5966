#pragma once

#include "core/domain/Result.h"

#include <functional>

class QIODevice;

namespace redrive {

/// Makes the folder if need be, and closes it to everyone but its owner. One that is in use, such as /tmp, keeps its
/// permissions: the files that Redrive puts there are private by themselves.
[[nodiscard]] Result<> makePrivateFolder(const QString& path);

/// Replaces the file in one step, readable by its owner alone.
[[nodiscard]] Result<> writePrivateFile(const QString& path, const QByteArray& content);
/// The same with content that is streamed. If `write` or any of its writes fails, the old file stays.
[[nodiscard]] Result<> writePrivateFile(const QString& path, const std::function<Result<>(QIODevice&)>& write);

[[nodiscard]] Result<QByteArray> readFile(const QString& path);

} // namespace redrive
