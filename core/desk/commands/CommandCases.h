#pragma once

#include "core/desk/commands/LogEntry.h"

namespace redrive::desk {

class Payload;

/// Updates a case by a new or changed attempt. Returns the words to find it by, if they are new.
[[nodiscard]] QString addAttempt(Case& subject, const LogEntry& entry, std::optional<CommandStatus> statusBefore,
                                 Instant now);

/// Fills in what a row's request says, for a command or an approval.
void describeRequest(Case& subject, const client::CommandRow& row, const Payload& payload);
[[nodiscard]] QString searchWords(const Case& subject, const client::CommandRow& row, const Payload& payload);

/// The key that a retry of the case goes under, given its last attempt.
[[nodiscard]] QString retryKey(const Case& subject, const client::CommandRow& last);

} // namespace redrive::desk
