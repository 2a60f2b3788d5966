#include "core/engine/store/Listing.h"

#include "core/domain/Text.h"

namespace redrive::engine {

QString Listing::whereClause() const {
    return m_conditions.isEmpty() ? QString{} : " WHERE " + m_conditions.join(" AND ");
}

sql::Rows Listing::rows(sql::Database& database, qint64 offset, qint64 limit) const {
    std::vector<sql::Value> values = m_values;
    values.insert(values.end(), {limit, offset});
    return database.selectBound(QString("SELECT %1 FROM %2 %3%4 ORDER BY %5 LIMIT ? OFFSET ?")
                                    .arg(m_columns, m_table, m_joins, whereClause(), m_order),
                                values);
}

Outcome<QByteArray> Listing::page(sql::Database& database, const Page& page) const {
    std::string items = "[";
    sql::Rows found = rows(database, page.offset, std::min(page.limit, Page::MostRows + 1));
    for (qint64 count = 0; found.next(); ++count) {
        if (count == Page::MostRows || std::ssize(items) > Page::MostBytes)
            return refuse(ApiError::validation(
                {{"error.msg.page.too.large",
                  Text::tr("An answer holds at most %1 rows and %2 MB. Ask for less with limit and offset.")
                      .arg(countText(Page::MostRows), countText(Page::MostBytes >> 20)),
                  "limit"}}));
        if (count > 0)
            items += ',';
        appendJson(items, m_describe(found));
    }
    items += ']';
    if (!page.counted)
        return QByteArray::fromStdString(items);
    sql::Rows total = database.selectBound("SELECT count(*) FROM " + m_table + whereClause(), m_values);
    return JsonObject()
        .add("totalFilteredRecords", total.next() ? total.integer() : 0)
        .add("pageItems", RawJson{QByteArray::fromStdString(items)})
        .text();
}

std::optional<JsonObject> Listing::first(sql::Database& database) const {
    sql::Rows found = rows(database, 0, 1);
    return found.next() ? std::optional(m_describe(found)) : std::nullopt;
}

Outcome<QByteArray> Listing::one(sql::Database& database, ApiProblem problem) const {
    if (const std::optional<JsonObject> found = first(database))
        return found->text();
    return refuse(ApiError::notFound(std::move(problem)));
}

std::optional<JsonArray> optionalDate(QDate date) {
    return date.isValid() ? std::optional(dateArray(date)) : std::nullopt;
}

RawJson exactNumber(Amount amount) {
    return {amount.text().toLatin1()};
}

} // namespace redrive::engine
