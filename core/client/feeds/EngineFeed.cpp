#include "core/client/feeds/EngineFeed.h"

#include "core/client/Api.h"
#include "core/domain/Text.h"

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

Result<FeedPage> EngineFeed::read(const QByteArray& cursor, Instant now) {
    const QString after = cursor.isEmpty() ? QString() : "&after=" + QString::fromLatin1(cursor.toPercentEncoding());
    const Answer answer = m_api.send({.path = "/recovery/commands/changes?limit=5000" + after});
    if (answer.status == 410 && !cursor.isEmpty()) {
        Result<FeedPage> first = read({}, now);
        if (first)
            first->restarted = true;
        return first;
    }
    if (!answer.isOk())
        return fail(answer.error());
    const Json changes = Json::parseOrMissing(answer.body);
    if (!changes["items"].isArray())
        return fail(ErrorCode::Unavailable, Text::tr("The server's change feed gave an answer that cannot be read."));
    FeedPage page{.cursor = changes["cursor"].bytes(),
                  .more = changes["more"].boolean() == true,
                  .remaining = changes["remaining"].integer().value_or(0)};
    for (const Json& item : changes["items"].children())
        page.rows.push_back(rowFromChange(item));
    return page;
}

} // namespace redrive::client
