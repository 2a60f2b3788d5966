#pragma once

#include "core/sql/Database.h"

namespace redrive::engine {

template <class... Values> [[nodiscard]] std::array<sql::Value, sizeof...(Values)> rowOf(const Values&... values) {
    return {sql::bound(values)...};
}

/// `Database::runRows` with a row for each item, which `describe` makes with `rowOf`. They are made a slice at a time:
/// held all at once, they would take several times the items' memory.
template <class Items, class Describe>
void runRowEach(sql::Database& database, const QString& statement, const Items& items, const Describe& describe,
                sql::Values shared = {}) {
    constexpr size_t Columns = std::tuple_size_v<decltype(describe(*items.begin()))>;
    constexpr size_t RowsASlice = 1024;
    std::vector<sql::Value> values;
    for (const auto& item : items) {
        std::ranges::move(describe(item), std::back_inserter(values));
        if (values.size() == RowsASlice * Columns) {
            database.runRows(statement, Columns, values, shared);
            values.clear();
        }
    }
    database.runRows(statement, Columns, values, shared);
}

} // namespace redrive::engine
