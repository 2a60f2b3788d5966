#pragma once

#include "core/desk/Detail.h"

namespace redrive::desk {

// A transaction's steps, relatives and calls are too much for the feed, and are fetched for one case at a time.

/// Uses the network, and keeps what it reads in the index.
[[nodiscard]] Result<> fetchTrail(Desk& desk, CaseRef ref);
/// From what was last fetched, or else from the feed's item alone.
void describeTrail(Index& index, const Case& subject, Detail& detail);

} // namespace redrive::desk
