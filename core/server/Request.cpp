#include "core/server/Request.h"

#include "core/domain/Text.h"

namespace redrive::server {

namespace {

QString decoded(const QByteArray& encoded) {
    // No stored text holds a NUL, and PostgreSQL would take it for the end of a statement.
    return QString::fromUtf8(QByteArray::fromPercentEncoding(encoded))
        .replace(QChar::Null, QChar::ReplacementCharacter);
}

} // namespace

Request Request::to(const QByteArray& method, const QByteArray& target) {
    Request request{.method = method};
    const qsizetype mark = target.indexOf('?');
    for (const QByteArray& segment : (mark < 0 ? target : target.first(mark)).split('/')) {
        if (!segment.isEmpty())
            request.segments << decoded(segment);
    }
    if (mark < 0)
        return request;
    for (const QByteArray& item : target.sliced(mark + 1).replace('+', ' ').split('&')) {
        if (const qsizetype equals = item.indexOf('='); equals > 0 && equals + 1 < item.size())
            request.query.insert(decoded(item.first(equals)), decoded(item.sliced(equals + 1)));
    }
    return request;
}

Outcome<std::optional<qint64>> Request::number(const QString& parameter, qint64 least, qint64 most) const {
    if (!query.contains(parameter))
        return std::nullopt;
    bool numeric = false;
    const qint64 value = query.value(parameter).toLongLong(&numeric);
    if (numeric && value >= least && value <= most)
        return value;
    return engine::refuse(
        unsupported(parameter, most == engine::Page::Everything
                                   ? Text::tr("a whole number from %1").arg(countText(least))
                                   : Text::tr("a whole number from %1 to %2").arg(countText(least), countText(most))));
}

Outcome<engine::Page> Request::page(qint64 usualLimit, bool counted) const {
    const auto offset = number("offset");
    const auto limit = number("limit", -1);
    if (!offset || !limit)
        return engine::refuse(offset ? limit.error() : offset.error());
    const qint64 rows = limit->value_or(usualLimit);
    return engine::Page{offset->value_or(0), rows > 0 ? rows : engine::Page::Everything, counted};
}

Outcome<> Request::order(engine::Listing& listing, const QMap<QString, QString>& columns) const {
    if (!query.contains("orderBy") && !query.contains("sortOrder"))
        return {};
    const QString column = columns.value(query.value("orderBy", "id"));
    const QString direction = query.value("sortOrder", "ASC").toUpper();
    if (column.isEmpty())
        return engine::refuse(unsupported("orderBy", columns.keys().join(", ")));
    if (direction != "ASC" && direction != "DESC")
        return engine::refuse(unsupported("sortOrder", "ASC, DESC"));
    const QString ties = column == columns["id"] ? QString{} : ", " + columns["id"] + ' ' + direction;
    listing.orderBy(column + ' ' + direction + ties);
    return {};
}

ApiError Request::unsupported(const QString& parameter, const QString& expected) const {
    const QString given = query.value(parameter).left(100);
    return ApiError::validation(
        {{"error.msg.query.parameter.value.unsupported",
          Text::tr("The parameter %1 is \"%2\", but takes: %3.").arg(parameter, given, expected),
          parameter,
          {given}}});
}

} // namespace redrive::server
