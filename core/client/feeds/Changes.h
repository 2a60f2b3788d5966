#pragma once

#include "core/domain/Json.h"

namespace redrive::client {

class Api;

/// A page of one of the engine's change feeds.
struct Changes {
    std::vector<Json> items;
    QByteArray cursor;
    bool more = false;
    qint64 remaining = 0;
    /// The cursor meant nothing to this store, and the page starts from the beginning.
    bool restarted = false;
};

/// `path` is such as "/recovery/commands/changes", and may have a query. An empty cursor starts from the beginning.
[[nodiscard]] Result<Changes> readChanges(Api& api, const QString& path, const QByteArray& cursor);

} // namespace redrive::client
