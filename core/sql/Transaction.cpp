#include "core/sql/Transaction.h"

namespace redrive::sql {

namespace {

/// MariaDB cannot prepare all of these. What is deferred leaves with the next statement.
void control(Database& database, const QString& statement, Statement::Use use = Statement::Use::Change) {
    if (database.dialect() == Dialect::MariaDb)
        database.execute(statement);
    else if (use == Statement::Use::Defer)
        database.defer(statement);
    else
        database.run(statement);
}

} // namespace

Transaction::Transaction(Database& database, Mode mode) : m_database(database) {
    if (database.dialect() == Dialect::Sqlite)
        control(database, mode == Mode::Write ? QStringLiteral("BEGIN IMMEDIATE") : QStringLiteral("BEGIN"));
    else
        control(database, mode == Mode::Write ? "BEGIN" : "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
                Statement::Use::Defer);
}

Transaction::~Transaction() {
    // A rollback fails only when the database has ended the transaction itself.
    if (m_open)
        (void)guarded([this] { control(m_database, QStringLiteral("ROLLBACK")); });
}

void Transaction::commit() {
    // PostgreSQL answers COMMIT of a failed transaction with a silent rollback; any other statement raises.
    if (m_database.dialect() == Dialect::Postgres)
        m_database.defer("SELECT 1");
    control(m_database, QStringLiteral("COMMIT"));
    m_open = false;
}

Savepoint::Savepoint(Database& database) : m_database(database) {
    control(database, QStringLiteral("SAVEPOINT part"), Statement::Use::Defer);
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
    control(m_database, QStringLiteral("RELEASE part"), Statement::Use::Defer);
    m_open = false;
}

} // namespace redrive::sql
