#include "core/desk/FeedFollowing.h"

#include "core/desk/index/Index.h"
#include "core/domain/Text.h"

namespace redrive::desk {

namespace {

/// False if another process has moved the cursor since this page was asked for.
bool storePage(Index& index, const QString& cursorFact, const QByteArray& askedWith, const ReadPage& page) {
    if (index.fact(cursorFact) != askedWith)
        return false;
    if (page.restarted)
        index.forgetServerLog();
    page.store(index);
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
            storing = desk.writeLater([cursorFact, askedWith, page = std::move(*page)](Index& index) {
                return storePage(index, cursorFact, askedWith, page);
            });
            if (progress)
                progress(done);
            if (more)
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
