#include "core/sql/Transaction.h"

namespace redrive::sql {

namespace {

/// PostgreSQL cannot prepare these, and SQLite is quicker when it has.
void control(Database& database, const QString& statement) {
    if (database.dialect() == Dialect::Sqlite)
        database.run(statement);
    else
        database.execute(statement);
}

} // namespace

Transaction::Transaction(Database& database, Mode mode) : m_database(database) {
    if (database.dialect() == Dialect::Sqlite)
        control(database, mode == Mode::Write ? QStringLiteral("BEGIN IMMEDIATE") : QStringLiteral("BEGIN"));
    else
        control(database, mode == Mode::Write ? "BEGIN" : "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
}

Transaction::~Transaction() {
    // A rollback fails only when the database has ended the transaction itself.
    if (m_open)
        (void)guarded([this] { control(m_database, QStringLiteral("ROLLBACK")); });
}

void Transaction::commit() {
    // PostgreSQL answers COMMIT of a failed transaction with a silent rollback; any other statement raises.
    // The two go separately, since Qt reports only the first result of a string.
    if (m_database.dialect() == Dialect::Postgres)
        m_database.execute("SELECT 1");
    control(m_database, QStringLiteral("COMMIT"));
    m_open = false;
}

Savepoint::Savepoint(Database& database) : m_database(database) {
    control(database, QStringLiteral("SAVEPOINT part"));
}

Savepoint::~Savepoint() noexcept(false) {
    if (!m_open)
        return;
    const auto undo = [this] {
        control(m_database, QStringLiteral("ROLLBACK TO part"));
        keep();
    };
    if (std::uncaught_exceptions() > m_exceptionsAtStart)
        (void)guarded(undo);
    else
        undo();
}

void Savepoint::keep() {
    control(m_database, QStringLiteral("RELEASE part"));
    m_open = false;
}

} // namespace redrive::sql
