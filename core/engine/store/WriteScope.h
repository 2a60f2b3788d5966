#pragma once

#include "core/engine/controls/Controls.h"
#include "core/sql/Transaction.h"

namespace redrive::engine {

/// What work inside a write transaction may use. Writers take turns, so change numbers rise in commit order and
/// whatever is read here stays true until the commit.
class WriteScope {
public:
    WriteScope(sql::Database& database, Clock clock, qint64 engine = 0)
        : m_database(database), m_clock(std::move(clock)), m_engine(engine) {}

    /// Call it first in each transaction.
    void begin();
    /// Call it after changing the controls, or undoing a part that took change numbers.
    void refresh();

    [[nodiscard]] sql::Database& database() const { return m_database; }
    /// The id of the engine that is writing.
    [[nodiscard]] qint64 engine() const { return m_engine; }
    [[nodiscard]] Instant now() const { return m_clock(); }
    [[nodiscard]] const Controls& controls();
    [[nodiscard]] QDate businessDate() { return controls().businessDate(now()); }

    [[nodiscard]] qint64 lastChange() const { return m_lastChange; }
    /// Records that a row now holds the number after the last.
    void countChange() { ++m_lastChange; }

    /// The idempotency keys that this transaction has looked up ahead, and whether each is still free.
    [[nodiscard]] QHash<QString, bool>& freeKeys() { return m_freeKeys; }

private:
    sql::Database& m_database;
    Clock m_clock;
    qint64 m_engine;
    qint64 m_lastChange = 0;
    std::optional<Controls> m_controls;
    QHash<QString, bool> m_freeKeys;
};

[[nodiscard]] qint64 lastChangeIn(sql::Database& database);

} // namespace redrive::engine
