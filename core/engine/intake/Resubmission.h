#pragma once

#include "core/engine/intake/Inbox.h"
#include "core/engine/intake/Rejections.h"

namespace redrive::engine::flows {
class Monitor;
}

namespace redrive::engine::intake {

struct Resubmission {
    qint64 id = 0;
    /// An object of the cells to change. All others are read from the original bytes.
    Json cells;
    QString user;
    /// The same request again under this key does nothing more.
    QString key;
    bool evenIfReturned = false;
    bool evenIfDuplicate = false;
};

/// Enters a record into its flow, or has a whole file read again, at most once. A refusal changes nothing.
[[nodiscard]] Answer resubmit(WriteScope& scope, const Configuration& configuration, flows::Monitor& monitor,
                              const Resubmission& request);

/// Marks those of the file's rejections that are still open as returned to the partner, and gives their ids.
[[nodiscard]] std::vector<qint64> markReturned(WriteScope& scope, qint64 fileId, const std::vector<qint64>& ids,
                                               const QString& user);

/// For an engine that starts: reads the open rejections again where the inbox's settings have changed.
void reconsider(WriteScope& scope, const Inbox& inbox);

} // namespace redrive::engine::intake
