#include "core/client/feeds/EngineFeed.h"

#include "core/client/feeds/Changes.h"

namespace redrive::client {

namespace {

CommandRow rowFromChange(const Json& item) {
    CommandRow row{.id = item["id"].integer().value_or(0),
                   .action = item["actionName"].text(),
                   .entity = item["entityName"].text(),
                   .status = CommandStatus(item["status"].integer().value_or(0)),
                   .key = item["idempotencyKey"].text(),
                   .originalKey = item["originalKey"].text(),
                   .method = item["method"].bytes(),
                   .path = item["path"].text(),
                   .payload = item["commandAsJson"].bytes(),
                   .maker = item["maker"].text(),
                   .checker = item["checker"].text(),
                   .madeAt = instantOf(item["madeAt"].integer().value_or(0)),
                   .statusCode = int(item["statusCode"].integer().value_or(0)),
                   .result = item["result"].bytes(),
                   .currency = item["currency"].text(),
                   .customer = item["customer"].text()};
    row.keyState = row.key == row.originalKey ? KeyState::Held : KeyState::Freed;
    if (const std::optional<qint64> checkedAt = item["checkedAt"].integer())
        row.checkedAt = instantOf(*checkedAt);
    return row;
}

} // namespace

Result<FeedPage> EngineFeed::read(const QByteArray& cursor, Instant) {
    return readChanges(m_api, "/recovery/commands/changes", cursor).transform([](const Changes& changes) {
        FeedPage page{.cursor = changes.cursor,
                      .more = changes.more,
                      .remaining = changes.remaining,
                      .restarted = changes.restarted};
        std::ranges::transform(changes.items, std::back_inserter(page.rows), rowFromChange);
        return page;
    });
}

} // namespace redrive::client
