#pragma once

namespace redrive::desk {

/// What a transaction does with the index.
enum class Access {
    Read,
    Write,
    /// Writes only what the server can tell again, and so does not wait for the disk. The next Write does that for
    /// both.
    Copy,
};

} // namespace redrive::desk
