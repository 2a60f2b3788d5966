#pragma once

#include "core/domain/JsonWriter.h"
#include "core/engine/Answer.h"
#include "core/engine/store/WriteScope.h"

namespace redrive::engine {

inline constexpr qint64 MostChangesAPage = 10'000;
inline constexpr qint64 ChangePageBytes = 8 << 20;

/// A table whose rows take a rising `change_number` whenever they change.
struct Feed {
    QString table;
    /// What `describe` reads, and the one among them that can be large.
    QString columns;
    QString largeColumn;
    std::function<JsonObject(sql::Rows&)> describe;
    /// The Counter of its change numbers; null for the command log, which the write scope counts.
    const char* counter = nullptr;
};

/// Begins a new stretch of history. Cursors name the stretch that they were given in, which is how one from before
/// a restore, or from a copy of the store, is told apart.
void startEpoch(WriteScope& scope);

/// The rows that changed after `cursor`, or all of them if it is empty: each once, as it is now.
[[nodiscard]] Outcome<QByteArray> feedPage(sql::Database& database, const Feed& feed, const QString& cursor,
                                           qint64 limit);

} // namespace redrive::engine
