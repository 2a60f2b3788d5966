#pragma once

#include "core/engine/flows/Flow.h"
#include "core/engine/intake/Inbox.h"
#include "core/engine/policies/Program.h"
#include "core/engine/replies/kafka/KafkaSettings.h"

namespace redrive::engine {

/// What an engine is told by its TOML file. It does not change while the engine runs.
struct Configuration {
    policies::Programs programs;
    replies::KafkaSettings kafka;
    std::vector<flows::Flow> flows;
    std::vector<intake::Inbox> inboxes;
    /// True when a window or a verb opens a store whose file it was not given. What the flows and inboxes have in
    /// hand is then left as it is.
    bool unknown = false;

    [[nodiscard]] const flows::Flow* flow(const QString& name) const;
    /// Changes with the names and layouts of the flows, and with the inboxes' settings.
    [[nodiscard]] qint64 print() const;
};

/// The file that an engine reads when it is given none, if it exists.
[[nodiscard]] QString usualConfigurationFile(const QString& dataFolder);

/// Reads the file and those that it names. Fails with every mistake, one a line, each with its file and line.
[[nodiscard]] Result<Configuration> readConfiguration(const QString& path);

} // namespace redrive::engine
