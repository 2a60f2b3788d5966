#include "core/desk/Sync.h"

#include "core/desk/QueueRules.h"
#include "core/desk/StateFolder.h"
#include "core/desk/commands/CommandLog.h"
#include "core/desk/controls/ControlChange.h"
#include "core/desk/controls/ServerChanges.h"
#include "core/desk/index/Index.h"
#include "core/desk/runs/RunBook.h"
#include "core/desk/team/Owners.h"
#include "core/domain/Text.h"

namespace redrive::desk {

using namespace std::chrono_literals;

namespace {

constexpr auto CursorFact = "feed.cursor";

bool isOlderThan(const std::optional<std::chrono::steady_clock::time_point>& time, Duration age) {
    return !time || std::chrono::steady_clock::now() - *time >= age;
}

/// False if another process has moved the cursor since this page was asked for.
bool storePage(Index& index, const QByteArray& askedWith, const client::FeedPage& page, std::vector<LogEntry> entries) {
    if (index.fact(CursorFact) != askedWith)
        return false;
    if (page.restarted)
        index.forgetServerLog();
    applyCommandLog(index, std::move(entries));
    index.setFact(CursorFact, page.cursor);
    if (page.failuresBeforeWindow)
        index.setFact("feed.failuresBefore", QByteArray::number(*page.failuresBeforeWindow));
    return true;
}

} // namespace

Sync::Sync(Desk& desk, std::optional<client::Account> account) : m_desk(desk) {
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
    Result<> synced = signInIfDue().and_then([&] { return readSettingsIfDue(only ? 2s : 0s); }).and_then([&] {
        return readCommandLog(progress);
    });
    for (const Queue queue : AllQueues) {
        if (synced && only.value_or(queue) == queue)
            synced = rulesOf(queue).sync(m_desk, m_server);
    }
    if (!synced) {
        m_signedInAt.reset();
        return synced;
    }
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
    const auto storedCursor = [&] { return m_desk.read([](Index& index) { return index.fact(CursorFact); }); };
    Result<QByteArray> cursor = storedCursor();
    // One page is stored while the next is read.
    std::future<Result<bool>> storing;
    const auto finishStoring = [&] { return storing.valid() ? storing.get() : true; };
    SyncProgress done;
    while (cursor) {
        Result<client::FeedPage> page = m_desk.isInterrupted()
                                            ? fail(ErrorCode::Unavailable, Text::tr("Redrive is closing."))
                                            : m_feed->read(*cursor, serverNow());
        std::vector<LogEntry> entries = page ? entriesOf(std::move(page->rows)) : std::vector<LogEntry>{};
        Result<bool> stored = finishStoring();
        if (!page)
            return fail(page.error());
        if (page->restarted && std::exchange(m_signedInAt, std::nullopt)) {
            // It may be another store's log, which must not replace this one's.
            if (Result<> same = signInIfDue(); !same)
                return same;
        }
        if (stored == true) {
            done = {done.read + qint64(entries.size()), page->remaining};
            storing = m_desk.writeLater(
                [askedWith = *cursor, page = *page, entries = std::move(entries)](Index& index) mutable {
                    return storePage(index, askedWith, page, std::move(entries));
                });
            cursor = page->cursor;
            if (progress)
                progress(done);
            if (page->more)
                continue;
            stored = finishStoring();
        }
        if (stored != false)
            return stored.map([](bool) {});
        cursor = storedCursor();
    }
    return fail(cursor.error());
}

} // namespace redrive::desk
