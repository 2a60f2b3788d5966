#pragma once

#include "core/engine/store/Feed.h"
#include "core/engine/store/Listing.h"

namespace redrive::engine::replies {

/// A transaction's waits with their replies.
[[nodiscard]] QByteArray describeWaits(sql::Database& database, qint64 transaction);
/// One reply, byte for byte.
[[nodiscard]] Outcome<QByteArray> describeReply(sql::Database& database, qint64 id);
/// The replies that no wait has, newest first.
[[nodiscard]] Listing strayListing();
/// The same, with those that have been matched by hand since.
[[nodiscard]] Feed strayFeed();

} // namespace redrive::engine::replies
