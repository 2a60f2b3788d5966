#pragma once

#include <QString>

namespace redrive {

/// Sends Qt's messages, which is how all of Redrive logs, to `<name>.log` in a private folder: five files of 5 MB.
/// Secrets and payloads are never logged.
void startLogging(const QString& folder, const QString& name);
/// Whether warnings go to standard error too.
void echoWarnings(bool on);

} // namespace redrive
