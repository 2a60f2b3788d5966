#include "core/desk/FeedFollowing.h"

#include "core/client/feeds/Changes.h"
#include "core/desk/index/Index.h"
#include "core/domain/Text.h"

namespace redrive::desk {

namespace {

/// False if the page will not do, or another process has moved the cursor since it was asked for.
bool storePage(Index& index, const QString& cursorFact, const QByteArray& askedWith, const ReadPage& page) {
    if (index.fact(cursorFact) != askedWith)
        return false;
    if (page.restarted)
        index.forgetServerLog();
    if (!page.store(index))
        return false;
    index.setFact(cursorFact, page.cursor);
    return true;
}

} // namespace

Result<> followFeed(Desk& desk, const QString& cursorFact,
                    const std::function<Result<ReadPage>(const QByteArray& cursor)>& read,
                    const std::function<void(SyncProgress)>& progress) {
    const auto storedCursor = [&] { return desk.read([&](Index& index) { return index.fact(cursorFact); }); };
    Result<QByteArray> cursor = storedCursor();
    std::future<Result<bool>> storing;
    const auto finishStoring = [&] { return storing.valid() ? storing.get() : true; };
    SyncProgress done;
    while (cursor) {
        Result<ReadPage> page =
            desk.isInterrupted() ? fail(ErrorCode::Unavailable, Text::tr("Redrive is closing.")) : read(*cursor);
        Result<bool> stored = finishStoring();
        if (!page)
            return fail(page.error());
        if (stored == true) {
            done = {done.read + page->progress.read, page->progress.remaining};
            const bool more = page->more;
            const QByteArray askedWith = std::exchange(*cursor, page->cursor);
            storing = desk.copyLater([cursorFact, askedWith, page = std::move(*page)](Index& index) {
                return storePage(index, cursorFact, askedWith, page);
            });
            if (progress)
                progress(done);
            if (more)
                continue;
            stored = finishStoring();
        }
        if (stored != false)
            return stored.transform([](bool) {});
        cursor = storedCursor();
    }
    return fail(cursor.error());
}

Result<> followChanges(Desk& desk, const QString& cursorFact, const QString& path, void (*apply)(Index&, const Json&)) {
    return followFeed(desk, cursorFact, [&](const QByteArray& cursor) {
        return client::readChanges(desk.api(), path, cursor).transform([&](client::Changes page) {
            auto store = [apply, items = std::move(page.items)](Index& index) {
                for (const Json& item : items)
                    apply(index, item);
                return true;
            };
            return ReadPage{page.cursor, page.more, page.restarted, {}, std::move(store)};
        });
    });
}

} // namespace redrive::desk
