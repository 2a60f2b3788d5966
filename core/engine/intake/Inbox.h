#pragma once

#include "core/engine/intake/formats/Format.h"
#include "core/engine/policies/RetrySchedule.h"

namespace redrive::engine {
class Section;
struct Configuration;
} // namespace redrive::engine

namespace redrive::engine::intake {

/// A flow's [flow.inbox].
struct Inbox {
    QString name;
    QString flow;
    QString folder;
    QString archive;
    /// Wildcards; empty for every file.
    QStringList include;
    Duration poll{};
    /// How long a file must have been left alone.
    Duration settle{};
    Format format;
    qint64 largestFile = 0;
    /// Whether one bad record keeps the whole file out.
    bool rejectsFile = false;
    /// For a file that cannot be read. With none, the engine's global count applies.
    std::optional<policies::RetrySchedule> retry;
    /// For a policy's enqueue that names an Oracle queue. It may hold a password.
    QString broker;
    Duration handlerTimeout{};

    /// Changes with any setting that decides whether a message is rejected.
    [[nodiscard]] qint64 settingsPrint() const;
};

/// Reads the inbox of each flow that has one. The flows must have been read.
void readInboxes(const Section& root, Configuration& configuration);

} // namespace redrive::engine::intake
