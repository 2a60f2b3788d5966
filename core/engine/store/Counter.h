#pragma once

#include "core/sql/Database.h"

namespace redrive::engine {

/// A row of the `counters` table, within one piece of write work.
class Counter {
public:
    Counter(sql::Database& database, const char* name) : m_database(database), m_name(name) {}

    [[nodiscard]] static qint64 read(sql::Database& database, const char* name) {
        return database.integer(QStringLiteral("SELECT value FROM counters WHERE name = ?"), name).value_or(0);
    }

    qint64 next() { return *(m_value = (m_value ? *m_value : read(m_database, m_name)) + 1); }
    /// Call it before the work ends.
    void save() {
        if (const std::optional<qint64> value = std::exchange(m_value, std::nullopt))
            m_database.run(QStringLiteral("UPDATE counters SET value = ? WHERE name = ?"), *value, m_name);
    }

private:
    sql::Database& m_database;
    const char* m_name;
    std::optional<qint64> m_value;
};

} // namespace redrive::engine
