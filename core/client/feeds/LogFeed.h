#pragma once

#include "core/client/Routes.h"
#include "core/client/feeds/LogCursor.h"

#include <functional>

namespace redrive::client {

/// Fineract's command log as a feed of changes, whichever way the log is read.
class LogFeed : public CommandFeed {
public:
    struct Options {
        FeedKind kind = FeedKind::Sql;
        int windowDays = 30;
        bool serverRenamesKeys = false;
    };

    LogFeed(std::unique_ptr<CommandLog> log, Routes routes, Options options)
        : m_log(std::move(log)), m_routes(std::move(routes)), m_options(options) {}

    [[nodiscard]] Result<FeedPage> read(const QByteArray& cursor, Instant now) override;

private:
    struct Reading;
    using Spans = std::vector<std::pair<qint64, qint64>>;

    [[nodiscard]] Result<FeedPage> begin(std::optional<qint64> start, bool restarted, Instant now);
    [[nodiscard]] Result<qint64> lastIdBefore(Instant since);
    [[nodiscard]] Result<FeedPage> advance(LogCursor cursor, const Glance& glance, Instant now);
    [[nodiscard]] Result<> readLateRows(Reading& reading);
    [[nodiscard]] Result<> readChangedRows(Reading& reading);
    [[nodiscard]] Result<> readNewRows(Reading& reading);
    [[nodiscard]] Result<> readSpans(const Spans& spans, const std::function<void(StoredCommand&)>& visit);
    [[nodiscard]] Result<> addHolders(std::vector<CommandRow>& rows);
    void take(Reading& reading, StoredCommand& row) const;

    std::unique_ptr<CommandLog> m_log;
    Routes m_routes;
    Options m_options;
    std::map<AccountRef, AccountHolder> m_holders;
};

} // namespace redrive::client
