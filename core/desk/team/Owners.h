#pragma once

#include "core/desk/Case.h"

namespace redrive::desk {

class Desk;
class Index;

// An owner is a name, and need not be a user of the server. An empty one clears the owner. Changes are journaled.

/// Returns how many cases changed hands.
[[nodiscard]] Result<int> assignCases(Desk& desk, const CaseRefs& refs, const QString& owner);
/// The owner of a cause takes its open cases, now and as they come, except those that somebody else owns.
[[nodiscard]] Result<int> assignCause(Desk& desk, Queue queue, const QString& cause, const QString& owner);
/// The user who is signed in, and then every owner so far.
[[nodiscard]] Result<QStringList> knownOwners(Desk& desk);

// For features that work inside the index.

inline constexpr auto AssignAction = "assign"; ///< In the journal.

/// Returns how many cases changed hands.
int setOwnerOfCause(Index& index, Queue queue, const QString& cause, const QString& owner);
void giveCasesToCauseOwners(Index& index);
/// Fails unless some case of the queue has this cause.
[[nodiscard]] Result<> checkCause(Index& index, Queue queue, const QString& cause);

} // namespace redrive::desk
