#pragma once

#include "core/desk/Detail.h"

namespace redrive::desk {

class Index;

// A reply that no wait could take is a case in Rejected messages. It has no file and no cells.

[[nodiscard]] bool isStrayReply(const Case& subject);
/// Where the engine serves its bytes.
[[nodiscard]] QString pathOfStray(const Case& subject);

[[nodiscard]] Result<> syncStrayReplies(Desk& desk);
void describeStray(Index& index, const Case& subject, Detail& detail);

} // namespace redrive::desk
