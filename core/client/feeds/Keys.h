#pragma once

#include "core/client/feeds/CommandFeed.h"

namespace redrive::client {

/// Works out what became of a Fineract row's `key`. From 1.17 a recoverable failure is renamed to
/// `<key>_RE<its own id>`; any other ending is the caller's.
void interpretKey(CommandRow& row, bool serverRenames);

} // namespace redrive::client
