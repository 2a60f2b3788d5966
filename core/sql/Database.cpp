#include "core/sql/Database.h"

#include "core/domain/Text.h"

#include <charconv>

namespace redrive::sql {

Value bound(IdList list) {
    QByteArray text;
    for (const qint64 id : list.ids) {
        std::array<char, 24> digits{','};
        const char* end = std::to_chars(digits.begin() + 1, digits.end(), id).ptr;
        text += QByteArrayView(digits.begin() + (text.isEmpty() ? 1 : 0), end);
    }
    return QString::fromLatin1(text);
}

std::optional<Instant> Rows::optionalInstant() {
    const std::optional<qint64> column = optionalInteger();
    return column ? std::optional(instantOf(*column)) : std::nullopt;
}

std::optional<Amount> Rows::optionalAmount() {
    const QByteArrayView column = view();
    if (column.isEmpty())
        return std::nullopt;
    const Result<Amount> amount = Amount::parse(column, Amount::WholeDigitsOfTotals);
    if (!amount)
        throw Failure(Failure::Kind::Other, amount.error().message);
    return *amount;
}

Database::Database(Dialect dialect, std::unique_ptr<Connection> connection)
    : m_dialect(dialect), m_connection(std::move(connection)) {}

Result<std::unique_ptr<Database>> Database::openFile(const QString& path) {
    auto connection = connectToFile(path);
    if (!connection)
        return fail(connection.error());
    auto database = std::make_unique<Database>(Dialect::Sqlite, std::move(*connection));
    const Result<> ready = guarded([&] {
        for (const char* pragma : {"page_size = 8192", "journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON",
                                   "secure_delete = FAST", "temp_store = MEMORY", "journal_size_limit = 67108864"})
            database->execute(QString("PRAGMA ") + pragma);
    });
    if (!ready)
        return fail(ErrorCode::Storage, Text::tr("Cannot open %1. %2").arg(path, ready.error().message));
    return database;
}

Result<std::unique_ptr<Database>> Database::openServer(const QUrl& url) {
    const bool postgres = url.scheme() == "postgresql" || url.scheme() == "postgres";
    if (!url.isValid() || (!postgres && url.scheme() != "mariadb" && url.scheme() != "mysql"))
        return fail(ErrorCode::InvalidInput, Text::tr("A database address looks like postgresql://user@host:5432/name "
                                                      "or mariadb://user@host:3306/name."));
    return (postgres ? connectToPostgres(url) : connectToMariaDb(url))
        .transform([&](std::unique_ptr<Connection> connection) {
            return std::make_unique<Database>(postgres ? Dialect::Postgres : Dialect::MariaDb, std::move(connection));
        });
}

Statement& Database::prepared(QAnyStringView statement) {
    const QByteArray spelling =
        QByteArray::fromRawData(static_cast<const char*>(statement.data()), statement.size_bytes());
    auto found = m_prepared.find(spelling);
    if (found == m_prepared.end())
        found = m_prepared.emplace(QByteArrayView(spelling).toByteArray(), m_connection->prepare(statement.toString()))
                    .first;
    return *found->second;
}

Rows Database::selectBound(QAnyStringView statement, Values values) {
    Statement& query = prepared(statement);
    query.execute(Statement::Use::Read, {}, values);
    return Rows(query);
}

int Database::runBound(QAnyStringView statement, Values values) {
    Statement& change = prepared(statement);
    change.execute(Statement::Use::Change, {}, values);
    return change.changedRows();
}

std::optional<qint64> Database::insertBound(QAnyStringView statement, Values values) {
    if (m_dialect == Dialect::Postgres) {
        Rows rows = selectBound(statement.toString() + " RETURNING id", values);
        return rows.next() ? rows.optionalInteger() : std::nullopt;
    }
    Statement& change = prepared(statement);
    change.execute(Statement::Use::Change, {}, values);
    return change.changedRows() > 0 ? std::optional(change.insertedId()) : std::nullopt;
}

QString Database::insertion(const QString& table) const {
    // To undo half a statement SQLite would copy each page first. The failure rolls it all back anyway.
    return (m_dialect == Dialect::Sqlite ? "INSERT OR FAIL INTO " : "INSERT INTO ") + table + " {ROWS}";
}

void Database::runRows(const QString& statement, int columns, Values values, Values shared) {
    const QString row = '(' + QString("?,").repeated(columns - 1) + "?)";
    for (const size_t rowsAtOnce : {64, 8, 1}) {
        const size_t valuesAtOnce = rowsAtOnce * columns;
        if (values.size() < valuesAtOnce)
            continue;
        Statement& change = prepared(
            QString(statement).replace("{ROWS}", "VALUES " + QStringList(qsizetype(rowsAtOnce), row).join(',')));
        for (; values.size() >= valuesAtOnce; values = values.subspan(valuesAtOnce))
            change.execute(Statement::Use::Change, shared, values.first(valuesAtOnce));
    }
}

QString Database::inList() const {
    return m_dialect == Dialect::Postgres
               ? QStringLiteral("IN (SELECT unnest(CAST(string_to_array(?, ',') AS BIGINT[])))")
               : QStringLiteral("IN (SELECT value FROM json_each('[' || ? || ']'))");
}

} // namespace redrive::sql
