#pragma once

#include "core/sql/Database.h"

namespace redrive::sql {

template <class... Given> [[nodiscard]] std::array<Value, sizeof...(Given)> rowOf(const Given&... values) {
    return {bound(values)...};
}

/// `Database::runRows` for rows that come one by one. They run a slice at a time: held all at once, they would take
/// much memory and leave the processor's cache. The last slice waits for `flush`.
class RowBatch {
public:
    RowBatch(Database& database, QString statement, Values shared = {})
        : m_database(database), m_statement(std::move(statement)), m_shared(shared) {}

    template <size_t Columns> void add(std::array<Value, Columns> row) {
        constexpr size_t RowsASlice = 256;
        m_columns = Columns;
        std::ranges::move(row, std::back_inserter(m_values));
        if (m_values.size() >= RowsASlice * Columns)
            flush();
    }

    void flush() {
        if (!m_values.empty())
            m_database.runRows(m_statement, m_columns, m_values, m_shared);
        m_values.clear();
    }

private:
    Database& m_database;
    QString m_statement;
    Values m_shared;
    int m_columns = 0;
    std::vector<Value> m_values;
};

/// Runs the statement with a row for each item, which `describe` makes with `rowOf`.
template <class Items, class Describe>
void runRowEach(Database& database, const QString& statement, const Items& items, const Describe& describe,
                Values shared = {}) {
    RowBatch batch(database, statement, shared);
    for (const auto& item : items)
        batch.add(describe(item));
    batch.flush();
}

} // namespace redrive::sql
