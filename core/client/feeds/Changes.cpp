#include "core/client/feeds/Changes.h"

#include "core/client/Api.h"
#include "core/domain/Text.h"

namespace redrive::client {

Result<Changes> readChanges(Api& api, const QString& path, const QByteArray& cursor) {
    const QString after = cursor.isEmpty() ? QString() : "&after=" + QString::fromLatin1(cursor.toPercentEncoding());
    const Answer answer = api.send({.path = path + (path.contains('?') ? '&' : '?') + "limit=1000" + after});
    if (answer.status == 410 && !cursor.isEmpty()) {
        Result<Changes> first = readChanges(api, path, {});
        if (first)
            first->restarted = true;
        return first;
    }
    if (!answer.isOk())
        return fail(answer.error());
    const Json page = Json::parseOrMissing(answer.body);
    if (!page["items"].isArray())
        return fail(ErrorCode::Unavailable, Text::tr("The server's change feed gave an answer that cannot be read."));
    return Changes{page["items"].children(), page["cursor"].bytes(), page["more"].boolean() == true,
                   page["remaining"].integer().value_or(0)};
}

} // namespace redrive::client
