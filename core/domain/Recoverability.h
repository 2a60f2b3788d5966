#pragma once

#include "core/domain/ApiError.h"

namespace redrive {

inline constexpr auto RecoverableCodesSetting = "idempotency-recoverable-error-codes";
/// Of the comma-separated list, as the server stores it.
inline constexpr int MaxCodeListLength = 500;
inline constexpr int MaxKeyLength = 50;

[[nodiscard]] QStringList splitCodes(const QString& setting);

/// Whether a failure frees its idempotency key. `listed` is empty while the setting is disabled.
[[nodiscard]] bool isRecoverable(const ApiError& error, const QStringList& listed);

/// The codes that must all be listed to make `error` recoverable. Empty if no list can: lock conflicts and crashes.
[[nodiscard]] QStringList codesToList(const ApiError& error);

} // namespace redrive
