#include "core/sql/Database.h"

#include "core/domain/Text.h"

#include <QFile>
#include <QSqlDatabase>
#include <QSqlError>
#include <QSqlQuery>
#include <QUrlQuery>

#include <atomic>
#include <charconv>
#include <unordered_map>

namespace redrive::sql {

namespace {

/// The first line only: PostgreSQL's later lines quote the row's values.
QString reasonOf(const QSqlError& error) {
    const QString reason = error.databaseText().isEmpty() ? error.driverText() : error.databaseText();
    return reason.section('\n', 0, 0).simplified();
}

[[noreturn]] void raiseFailure(const QSqlError& error) {
    static const QHash<QString, Failure::Kind> kinds{
        {"23505", Failure::Kind::Duplicate},    {"40001", Failure::Kind::Transient},
        {"40P01", Failure::Kind::Transient},    {"55P03", Failure::Kind::Transient},
        {"5", Failure::Kind::Transient},        {"6", Failure::Kind::Transient},
        {"57P01", Failure::Kind::Disconnected}, {"", Failure::Kind::Disconnected}};
    const QString reason = reasonOf(error);
    const Failure::Kind kind = reason.startsWith("UNIQUE constraint")
                                   ? Failure::Kind::Duplicate
                                   : kinds.value(error.nativeErrorCode(), Failure::Kind::Other);
    throw Failure(kind, Text::tr("The database reported: %1").arg(reason));
}

/// Qt formats a name each time a value is bound by position, so each `?` is given one, once.
QString withNamedPlaceholders(const QString& statement, QStringList& names) {
    QString named;
    bool quoted = false;
    for (const QChar character : statement) {
        quoted = quoted != (character == '\'');
        named += character == '?' && !quoted ? names.emplaceBack(":v" + QString::number(names.size())) : character;
    }
    return named;
}

} // namespace

QVariant bound(const QString& text) {
    return text.isNull() ? QStringLiteral("") : text;
}

QVariant bound(const char* text) {
    return bound(QString::fromUtf8(text));
}

QVariant bound(const QByteArray& bytes) {
    return bytes.isNull() ? QByteArray("") : bytes;
}

QVariant bound(Instant instant) {
    return epochMs(instant);
}

QVariant bound(QDate date) {
    return date.isValid() ? isoText(date) : QVariant{};
}

QVariant bound(Amount amount) {
    return amount.text();
}

QVariant bound(IdList list) {
    QByteArray text;
    for (const qint64 id : list.ids) {
        std::array<char, 24> digits{','};
        const char* end = std::to_chars(digits.begin() + 1, digits.end(), id).ptr;
        text += QByteArrayView(digits.begin() + (text.isEmpty() ? 1 : 0), end);
    }
    return bound(QString::fromLatin1(text));
}

Rows::~Rows() {
    m_query.finish();
}

bool Rows::next() {
    m_column = 0;
    if (m_query.next())
        return true;
    if (m_query.lastError().isValid())
        raiseFailure(m_query.lastError());
    return false;
}

QVariant Rows::value() {
    return m_query.value(m_column++);
}

std::optional<qint64> Rows::optionalInteger() {
    const QVariant column = value();
    return column.isNull() ? std::nullopt : std::optional(column.toLongLong());
}

std::optional<Instant> Rows::optionalInstant() {
    const std::optional<qint64> column = optionalInteger();
    return column ? std::optional(instantOf(*column)) : std::nullopt;
}

std::optional<Amount> Rows::optionalAmount() {
    const QByteArray column = bytes();
    if (column.isEmpty())
        return std::nullopt;
    const Result<Amount> amount = Amount::parse(column, Amount::WholeDigitsOfTotals);
    if (!amount)
        throw Failure(Failure::Kind::Other, amount.error().message);
    return *amount;
}

struct Database::Connection {
    explicit Connection(const QString& driver) {
        static std::atomic<qint64> opened = 0;
        handle = QSqlDatabase::addDatabase(driver, QString("redrive-%1").arg(++opened));
    }
    ~Connection() {
        prepared.clear();
        const QString name = handle.connectionName();
        handle = {};
        QSqlDatabase::removeDatabase(name);
    }
    Q_DISABLE_COPY_MOVE(Connection)

    QSqlDatabase handle;
    struct Prepared {
        QSqlQuery query;
        QStringList placeholders;
    };
    std::unordered_map<QString, Prepared> prepared;
};

Database::Database(Dialect dialect, std::unique_ptr<Connection> connection)
    : m_dialect(dialect), m_connection(std::move(connection)) {}

Database::~Database() = default;

Result<std::unique_ptr<Database>> Database::open(Dialect dialect, std::unique_ptr<Connection> connection,
                                                 const QString& shownName) {
    if (!connection->handle.open())
        return fail(
            ErrorCode::Unavailable,
            Text::tr("Cannot open the database %1: %2").arg(shownName, reasonOf(connection->handle.lastError())));
    return std::unique_ptr<Database>(new Database(dialect, std::move(connection)));
}

Result<std::unique_ptr<Database>> Database::openFile(const QString& path, int pageBytes) {
    // SQLite gives its WAL the permissions of the main file. An existing file is left alone: closing any descriptor
    // of it would drop this process's locks.
    if (QFile file(path); !file.exists())
        file.open(QIODevice::NewOnly, QFile::ReadOwner | QFile::WriteOwner);
    auto connection = std::make_unique<Connection>("QSQLITE");
    connection->handle.setDatabaseName(path);
    connection->handle.setConnectOptions("QSQLITE_BUSY_TIMEOUT=30000");
    auto database = open(Dialect::Sqlite, std::move(connection), path);
    if (!database)
        return database;
    const Result<> ready = guarded([&] {
        (*database)->execute(QString("PRAGMA page_size = %1").arg(pageBytes));
        for (const char* pragma : {"journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON",
                                   "temp_store = MEMORY", "cache_size = -16384", "journal_size_limit = 67108864"})
            (*database)->execute(QString("PRAGMA ") + pragma);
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
    auto connection = std::make_unique<Connection>(postgres ? "QPSQL" : "QMARIADB");
    QSqlDatabase& handle = connection->handle;
    handle.setHostName(url.host());
    handle.setPort(url.port());
    handle.setUserName(url.userName());
    handle.setPassword(url.password());
    handle.setDatabaseName(url.path().mid(1));
    QStringList options{postgres ? "connect_timeout=10" : "MYSQL_OPT_CONNECT_TIMEOUT=10"};
    for (const auto& [name, value] : QUrlQuery(url).queryItems(QUrl::FullyDecoded))
        options << name + '=' + value;
    handle.setConnectOptions(options.join(';'));
    return open(postgres ? Dialect::Postgres : Dialect::MariaDb, std::move(connection),
                url.toString(QUrl::RemovePassword | QUrl::RemoveQuery));
}

QSqlQuery& Database::executed(const QString& statement, std::span<const QVariant> values,
                              std::span<const QVariant> leading) {
    auto found = m_connection->prepared.find(statement);
    if (found == m_connection->prepared.end()) {
        QSqlQuery query(m_connection->handle);
        // Qt's forward-only PostgreSQL results are lost as soon as another statement runs.
        query.setForwardOnly(m_dialect != Dialect::Postgres);
        QStringList placeholders;
        if (!query.prepare(m_dialect == Dialect::Sqlite ? withNamedPlaceholders(statement, placeholders) : statement))
            raiseFailure(query.lastError());
        found = m_connection->prepared.emplace(statement, Connection::Prepared{std::move(query), placeholders}).first;
    }
    auto& [query, placeholders] = found->second;
    for (int index = 0; const std::span<const QVariant> part : {leading, values}) {
        for (const QVariant& value : part) {
            if (index < placeholders.size())
                query.bindValue(placeholders.at(index++), value);
            else
                query.bindValue(index++, value);
        }
    }
    if (!query.exec())
        raiseFailure(query.lastError());
    return query;
}

Rows Database::selectBound(const QString& statement, std::span<const QVariant> values) {
    return Rows(executed(statement, values));
}

int Database::runBound(const QString& statement, std::span<const QVariant> values) {
    return executed(statement, values).numRowsAffected();
}

std::optional<qint64> Database::insertBound(const QString& statement, std::span<const QVariant> values) {
    if (m_dialect == Dialect::Postgres) {
        Rows rows = selectBound(statement + " RETURNING id", values);
        return rows.next() ? rows.optionalInteger() : std::nullopt;
    }
    const QSqlQuery& query = executed(statement, values);
    return query.numRowsAffected() > 0 ? std::optional(query.lastInsertId().toLongLong()) : std::nullopt;
}

void Database::insertRows(const QString& into, int columns, std::span<const QVariant> values) {
    runRows(into + " {ROWS}", columns, values);
}

void Database::runRows(const QString& statement, int columns, std::span<const QVariant> values,
                       std::span<const QVariant> shared) {
    const QString row = '(' + QString("?,").repeated(columns - 1) + "?)";
    for (const size_t rowsAtOnce : {64, 8, 1}) {
        const size_t valuesAtOnce = rowsAtOnce * columns;
        if (values.size() < valuesAtOnce)
            continue;
        const QString text =
            QString(statement).replace("{ROWS}", "VALUES " + QStringList(qsizetype(rowsAtOnce), row).join(','));
        for (; values.size() >= valuesAtOnce; values = values.subspan(valuesAtOnce))
            executed(text, values.first(valuesAtOnce), shared);
    }
}

QString Database::inList() const {
    return m_dialect == Dialect::Postgres
               ? QStringLiteral("IN (SELECT unnest(CAST(string_to_array(?, ',') AS BIGINT[])))")
               : QStringLiteral("IN (SELECT value FROM json_each('[' || ? || ']'))");
}

void Database::execute(const QString& statement) {
    QSqlQuery query(m_connection->handle);
    if (!query.exec(statement))
        raiseFailure(query.lastError());
}

} // namespace redrive::sql
