#pragma once

#include "core/client/feeds/CommandFeed.h"

namespace redrive::client {

/// The engine's change feed.
class EngineFeed : public CommandFeed {
public:
    explicit EngineFeed(Api& api) : m_api(api) {}
    [[nodiscard]] Result<FeedPage> read(const QByteArray& cursor, Instant now) override;

private:
    Api& m_api;
};

} // namespace redrive::client
