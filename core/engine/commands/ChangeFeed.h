#pragma once

#include "core/engine/Answer.h"
#include "core/engine/store/WriteScope.h"

namespace redrive::engine {

inline constexpr qint64 MostChangesAPage = 10'000;
inline constexpr qint64 ChangePageBytes = 8 << 20;

/// Begins a new stretch of history. Cursors name the stretch that they were given in, which is how one from before
/// a restore, or from a copy of the store, is told apart.
void startEpoch(WriteScope& scope);

/// The commands that changed after `cursor`, or all of them if it is empty: each once, as it is now.
[[nodiscard]] Outcome<QByteArray> changesAfter(sql::Database& database, const QString& cursor, qint64 limit);

} // namespace redrive::engine
