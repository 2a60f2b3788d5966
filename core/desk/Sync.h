#pragma once

#include "core/client/feeds/CommandFeed.h"
#include "core/desk/Desk.h"

namespace redrive::desk {

/// Reads the server into the index. It stays on the sync thread, as its feed must.
class Sync {
public:
    Sync(Desk& desk, Sharing& sharing, std::optional<client::Account> account);

    /// With a queue, only what a run on that queue needs.
    [[nodiscard]] Result<> run(std::optional<Queue> only, const std::function<void(SyncProgress)>& progress);

private:
    using SteadyTime = std::chrono::steady_clock::time_point;

    [[nodiscard]] Result<> signInIfDue();
    [[nodiscard]] Result<> readSettingsIfDue(Duration maxAge);
    [[nodiscard]] Result<> readCommandLog(const std::function<void(SyncProgress)>& progress);
    [[nodiscard]] Instant serverNow() const;

    Desk& m_desk;
    Sharing& m_sharing;
    client::Server m_server;
    std::optional<SteadyTime> m_signedInAt;
    std::optional<SteadyTime> m_settingsReadAt;
    std::unique_ptr<client::CommandFeed> m_feed;
    qint64 m_settledRevision = -1;
};

} // namespace redrive::desk
