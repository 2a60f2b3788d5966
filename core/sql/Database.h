#pragma once

#include "core/domain/Amount.h"
#include "core/domain/Result.h"
#include "core/domain/Time.h"

#include <QUrl>
#include <QVariant>

#include <concepts>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>

class QSqlQuery;

namespace redrive::sql {

enum class Dialect { Sqlite, Postgres, MariaDb };

/// Thrown when a statement fails. Nobody can mend that where it happens, so it unwinds, rolling back on its way, to
/// a `guarded` call. The message holds the database's reason and never a bound value.
class Failure : public std::runtime_error {
public:
    enum class Kind { Duplicate, Transient, Disconnected, Other };
    Failure(Kind kind, const QString& message) : std::runtime_error(message.toStdString()), m_kind(kind) {}
    [[nodiscard]] Kind kind() const { return m_kind; }
    /// A deadlock, a lock timeout or a server that is away: the same work may succeed in a moment.
    [[nodiscard]] bool isPassing() const { return m_kind == Kind::Transient || m_kind == Kind::Disconnected; }

private:
    Kind m_kind;
};

template <class T> struct AsResult {
    using Type = Result<T>;
};
template <class T> struct AsResult<Result<T>> {
    using Type = Result<T>;
};

/// Runs `work` and turns a Failure into a value.
template <class Work> [[nodiscard]] auto guarded(Work&& work) -> typename AsResult<std::invoke_result_t<Work>>::Type {
    try {
        if constexpr (std::is_void_v<std::invoke_result_t<Work>>) {
            work();
            return {};
        } else {
            return work();
        }
    } catch (const Failure& failure) {
        return fail(ErrorCode::Storage, QString::fromUtf8(failure.what()));
    }
}

/// The value that goes with `Database::inList`.
struct IdList {
    std::span<const qint64> ids;
};

// How values are stored in both dialects: numbers, enums, booleans and instants as integers, amounts and dates as
// text, bytes as blobs. An empty string is never NULL.
[[nodiscard]] QVariant bound(const QString& text);
[[nodiscard]] QVariant bound(const char* text);
[[nodiscard]] QVariant bound(const QByteArray& bytes);
[[nodiscard]] QVariant bound(Instant instant);
[[nodiscard]] QVariant bound(QDate date);
[[nodiscard]] QVariant bound(Amount amount);
[[nodiscard]] QVariant bound(IdList list);
template <class T>
    requires std::integral<T> || std::is_enum_v<T>
[[nodiscard]] QVariant bound(T number) {
    return qint64(number);
}
template <class T> [[nodiscard]] QVariant bound(const std::optional<T>& value) {
    return value ? bound(*value) : QVariant{};
}

/// The rows of a query. `next()` steps to a row; each reader then takes the following column, left to right.
/// Read them in separate statements or inside braces, where C++ keeps that order.
class Rows {
public:
    explicit Rows(QSqlQuery& query) : m_query(query) {}
    ~Rows();
    Q_DISABLE_COPY_MOVE(Rows)

    [[nodiscard]] bool next();

    QVariant value();
    qint64 integer() { return value().toLongLong(); }
    int number() { return value().toInt(); }
    bool boolean() { return integer() != 0; }
    QString text() { return value().toString(); }
    QByteArray bytes() { return value().toByteArray(); }
    Instant instant() { return instantOf(integer()); }
    QDate date() { return QDate::fromString(text(), Qt::ISODate); }
    template <class Enum> Enum as() { return Enum(integer()); }
    std::optional<qint64> optionalInteger();
    std::optional<Instant> optionalInstant();
    std::optional<Amount> optionalAmount();
    Amount amount() { return optionalAmount().value_or(Amount{}); }

private:
    QSqlQuery& m_query;
    int m_column = 0;
};

/// One connection, for the thread that opened it. Statements use `?`, and are prepared once: their text must come
/// from a small fixed set, and a statement cannot run again while its Rows are alive.
class Database {
public:
    /// WAL, synchronous FULL, readable by its owner alone. The page size counts only for a new file.
    [[nodiscard]] static Result<std::unique_ptr<Database>> openFile(const QString& path, int pageBytes = 4096);
    /// postgresql://user@host:port/name or mariadb://…; query items are passed to the driver as options.
    [[nodiscard]] static Result<std::unique_ptr<Database>> openServer(const QUrl& url);
    ~Database();
    Q_DISABLE_COPY_MOVE(Database)

    [[nodiscard]] Dialect dialect() const { return m_dialect; }

    template <class... Values> [[nodiscard]] Rows select(const QString& statement, const Values&... values) {
        return selectBound(statement, std::array<QVariant, sizeof...(Values)>{bound(values)...});
    }
    /// Returns how many rows changed.
    template <class... Values> int run(const QString& statement, const Values&... values) {
        return runBound(statement, std::array<QVariant, sizeof...(Values)>{bound(values)...});
    }
    /// The first column of the first row, unless there is none or it is NULL.
    template <class... Values> std::optional<qint64> integer(const QString& statement, const Values&... values) {
        Rows rows = select(statement, values...);
        return rows.next() ? rows.optionalInteger() : std::nullopt;
    }
    /// Inserts a row and returns its new `id`; nothing if an ON CONFLICT DO NOTHING clause skipped it.
    template <class... Values> std::optional<qint64> insert(const QString& statement, const Values&... values) {
        return insertBound(statement, std::array<QVariant, sizeof...(Values)>{bound(values)...});
    }
    /// Inserts many rows in few statements. `into` is "INSERT INTO t (a, b)"; `values` holds row after row.
    void insertRows(const QString& into, int columns, std::span<const QVariant> values);
    /// The same for any statement, in which {ROWS} stands for "VALUES (…), (…)". `shared` fills the placeholders
    /// before it.
    void runRows(const QString& statement, int columns, std::span<const QVariant> values,
                 std::span<const QVariant> shared = {});
    /// What follows a column to say that it is one of an IdList.
    [[nodiscard]] QString inList() const;

    [[nodiscard]] Rows selectBound(const QString& statement, std::span<const QVariant> values);
    int runBound(const QString& statement, std::span<const QVariant> values);
    /// Runs one statement without preparing it.
    void execute(const QString& statement);

private:
    struct Connection;
    Database(Dialect dialect, std::unique_ptr<Connection> connection);
    [[nodiscard]] static Result<std::unique_ptr<Database>> open(Dialect dialect, std::unique_ptr<Connection> connection,
                                                                const QString& shownName);
    QSqlQuery& executed(const QString& statement, std::span<const QVariant> values,
                        std::span<const QVariant> leading = {});
    std::optional<qint64> insertBound(const QString& statement, std::span<const QVariant> values);

    Dialect m_dialect;
    std::unique_ptr<Connection> m_connection;
};

} // namespace redrive::sql
