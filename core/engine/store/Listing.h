#pragma once

#include "core/domain/JsonWriter.h"
#include "core/engine/Answer.h"
#include "core/sql/Database.h"

namespace redrive::engine {

struct Page {
    static constexpr qint64 MostRows = 100'000;
    static constexpr qint64 MostBytes = 256 << 20;
    static constexpr qint64 Everything = std::numeric_limits<qint64>::max();

    qint64 offset = 0;
    qint64 limit = Everything;
    /// {"totalFilteredRecords", "pageItems"} in place of a bare array.
    bool counted = true;
};

/// A query whose rows become JSON objects.
class Listing {
public:
    using Describe = std::function<JsonObject(sql::Rows&)>;

    /// Conditions may name only `table`, so that counting needs no join.
    Listing(QString columns, QString table, QString joins, QString order, Describe describe)
        : m_columns(std::move(columns)), m_table(std::move(table)), m_joins(std::move(joins)),
          m_order(std::move(order)), m_describe(std::move(describe)) {}

    template <class... Values> Listing& where(const QString& condition, const Values&... values) {
        m_conditions << condition;
        (m_values.push_back(sql::bound(values)), ...);
        return *this;
    }
    Listing& orderBy(const QString& order) {
        m_order = order;
        return *this;
    }

    /// Refuses a page past the limits rather than cutting it short.
    [[nodiscard]] Outcome<QByteArray> page(sql::Database& database, const Page& page) const;
    [[nodiscard]] std::optional<JsonObject> first(sql::Database& database) const;
    /// The first row, or 404 with `problem`.
    [[nodiscard]] Outcome<QByteArray> one(sql::Database& database, ApiProblem problem) const;

private:
    [[nodiscard]] QString whereClause() const;
    [[nodiscard]] sql::Rows rows(sql::Database& database, qint64 offset, qint64 limit) const;

    QString m_columns;
    QString m_table;
    QString m_joins;
    QString m_order;
    Describe m_describe;
    QStringList m_conditions;
    std::vector<sql::Value> m_values;
};

/// An absent date is left out by `addPresent`.
[[nodiscard]] std::optional<JsonArray> optionalDate(QDate date);
[[nodiscard]] RawJson exactNumber(Amount amount);

} // namespace redrive::engine
