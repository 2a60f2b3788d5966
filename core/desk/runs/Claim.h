#pragma once

#include "core/desk/Judge.h"
#include "core/desk/runs/Dispatcher.h"

namespace redrive::desk {

/// The last look at an item before it is sent.
struct LastLook {
    Reason reason = Reason::FreeKey;
    /// If ready: the request, and the item with the key and payload to store before it leaves.
    std::optional<Outgoing> outgoing;
};

[[nodiscard]] LastLook lookLast(const Judge& judge, const Run& run, StoredItem item);

} // namespace redrive::desk
