#include "core/desk/Sync.h"

#include "core/desk/FeedFollowing.h"
#include "core/desk/QueueRules.h"
#include "core/desk/StateFolder.h"
#include "core/desk/commands/CommandLog.h"
#include "core/desk/controls/ControlChange.h"
#include "core/desk/controls/ServerChanges.h"
#include "core/desk/index/Index.h"
#include "core/desk/runs/RunBook.h"
#include "core/desk/sharing/Sharing.h"
#include "core/desk/team/Owners.h"
#include "core/domain/Text.h"

namespace redrive::desk {

using namespace std::chrono_literals;

namespace {

constexpr auto CursorFact = "feed.cursor";

bool isOlderThan(const std::optional<std::chrono::steady_clock::time_point>& time, Duration age) {
    return !time || std::chrono::steady_clock::now() - *time >= age;
}

} // namespace

Sync::Sync(Desk& desk, Sharing& sharing, std::optional<client::Account> account) : m_desk(desk), m_sharing(sharing) {
    if (account) {
        m_server.account = std::move(*account);
        m_signedInAt = std::chrono::steady_clock::now();
    }
}

Instant Sync::serverNow() const {
    return m_desk.options().clock() + m_server.account.clockOffset;
}

Result<> Sync::run(std::optional<Queue> only, const std::function<void(SyncProgress)>& progress) {
    // The settings come before the log, so the log holds every change that they show.
    Result<> synced = signInIfDue().and_then([&] { return readSettingsIfDue(only ? 2s : 0s); });
    // Without its team a desk still reads the server, and reports the trouble last.
    const Result<> shared = synced.and_then([&] { return m_sharing.exchange(); });
    synced = synced.and_then([&] { return readCommandLog(progress); });
    for (const Queue queue : AllQueues) {
        if (synced && only.value_or(queue) == queue)
            synced = rulesOf(queue).sync(m_desk, m_server);
    }
    // A queue's feed that has started over has taken the command log's cases with it.
    if (synced && m_server.account.feed == client::FeedKind::Engine &&
        m_desk.read([](Index& index) { return index.fact(CursorFact).isEmpty(); }) == true)
        return run(only, progress);
    if (!synced) {
        m_signedInAt.reset();
        return synced;
    }
    if (Result<> caughtUp = only ? shared : shared.and_then([&] { return m_sharing.catchUp(); }); !caughtUp)
        return caughtUp;
    return m_desk.write([&](Index& index) {
        if (!only) {
            adoptOrphanedRuns(index);
            noteUnloggedDateChange(index);
        }
        if (!only && std::exchange(m_settledRevision, index.revision()) != index.revision()) {
            settleLateOutcomes(index);
            settleHeldChanges(index);
            giveCasesToCauseOwners(index);
        }
        index.markSynced();
    });
}

Result<> Sync::signInIfDue() {
    if (!isOlderThan(m_signedInAt, 5min))
        return {};
    const DeskOptions& options = m_desk.options();
    Result<client::Account> account = client::signIn(m_desk.api(), options.clock());
    if (!account)
        return fail(account.error());
    if (StateFolder(options.stateFolder, options.connection).use(account->storeId) != m_desk.folder())
        return fail(ErrorCode::Conflict, Text::tr("Another store now answers at this address. Connect again."));
    if (account->feed != m_server.account.feed)
        m_feed.reset();
    m_server.account = std::move(*account);
    m_signedInAt = std::chrono::steady_clock::now();
    m_settingsReadAt.reset();
    return {};
}

Result<> Sync::readSettingsIfDue(Duration maxAge) {
    if (!isOlderThan(m_settingsReadAt, maxAge))
        return {};
    Result<client::Settings> settings = client::readSettings(m_desk.api(), m_server.account, serverNow());
    if (!settings)
        return fail(settings.error());
    m_server.settings = std::move(*settings);
    m_settingsReadAt = std::chrono::steady_clock::now();
    return m_desk.write([&](Index& index) { index.setServer(m_server); });
}

Result<> Sync::readCommandLog(const std::function<void(SyncProgress)>& progress) {
    if (!m_feed) {
        auto feed = client::openFeed(m_desk.api(), m_server.account);
        if (!feed)
            return fail(feed.error());
        m_feed = std::move(*feed);
    }
    const auto read = [&](const QByteArray& cursor) -> Result<ReadPage> {
        Result<client::FeedPage> page = m_feed->read(cursor, serverNow());
        if (!page)
            return fail(page.error());
        if (page->restarted && std::exchange(m_signedInAt, std::nullopt)) {
            // It may be another store's log, which must not replace this one's.
            if (const Result<> same = signInIfDue(); !same)
                return fail(same.error());
        }
        const SyncProgress extent{qint64(page->rows.size()), page->remaining};
        // A page that has a successor is hashed while that is read.
        const auto entries = std::make_shared<std::future<std::vector<LogEntry>>>(
            std::async(page->more ? std::launch::async : std::launch::deferred, entriesOf, std::move(page->rows)));
        if (!page->more)
            entries->wait();
        return ReadPage{page->cursor, page->more, page->restarted, extent,
                        [entries, before = page->failuresBeforeWindow](Index& index) {
                            applyCommandLog(index, entries->get());
                            if (before)
                                index.setFact("feed.failuresBefore", QByteArray::number(*before));
                            return true;
                        }};
    };
    return followFeed(m_desk, CursorFact, read, progress);
}

} // namespace redrive::desk
