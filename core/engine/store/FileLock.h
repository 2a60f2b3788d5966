#pragma once

#include "core/domain/Result.h"

#include <memory>

namespace redrive::engine {

/// An exclusive lock on a file, which the system releases however the process ends.
class FileLock {
public:
    enum class IfHeld { Fail, Wait };

    /// Fails with Conflict while someone else holds it.
    [[nodiscard]] static Result<std::unique_ptr<FileLock>> take(const QString& path, IfHeld ifHeld);
    [[nodiscard]] static bool isHeld(const QString& path);
    ~FileLock();
    Q_DISABLE_COPY_MOVE(FileLock)

private:
    explicit FileLock(int descriptor) : m_descriptor(descriptor) {}
    int m_descriptor;
};

} // namespace redrive::engine
