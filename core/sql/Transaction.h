#pragma once

#include "core/sql/Database.h"

namespace redrive::sql {

/// Rolls back unless committed. On SQLite a writing transaction takes the write lock at once, so what it reads stays
/// true; a snapshot takes none, and sees one state throughout.
class Transaction {
public:
    enum class Mode { Write, Snapshot };
    explicit Transaction(Database& database, Mode mode = Mode::Write);
    ~Transaction();
    Q_DISABLE_COPY_MOVE(Transaction)
    void commit();

private:
    Database& m_database;
    bool m_open = true;
};

/// A part of a transaction that is undone unless kept. Savepoints nest.
class Savepoint {
public:
    explicit Savepoint(Database& database);
    /// If the part cannot be undone this throws, since the transaction must not commit with it.
    ~Savepoint() noexcept(false);
    Q_DISABLE_COPY_MOVE(Savepoint)
    void keep();

private:
    Database& m_database;
    int m_exceptionsAtStart = std::uncaught_exceptions();
    bool m_open = true;
};

} // namespace redrive::sql
