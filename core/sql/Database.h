#pragma once

#include "core/sql/Connection.h"

#include <QAnyStringView>

#include <stdexcept>
#include <unordered_map>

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

/// The rows of a query. `next()` steps to a row; each reader then takes the following column, left to right.
/// Read them in separate statements or inside braces, where C++ keeps that order.
class Rows {
public:
    explicit Rows(Statement& statement) : m_statement(statement) {}
    ~Rows() { m_statement.finish(); }
    Q_DISABLE_COPY_MOVE(Rows)

    [[nodiscard]] bool next() {
        m_column = 0;
        return m_statement.next();
    }

    qint64 integer() { return optionalInteger().value_or(0); }
    int number() { return int(integer()); }
    bool boolean() { return integer() != 0; }
    QString text() { return m_statement.text(m_column++); }
    QByteArray bytes() { return view().toByteArray(); }
    /// Valid until the next column is read.
    QByteArrayView view() { return m_statement.bytes(m_column++); }
    Instant instant() { return instantOf(integer()); }
    QDate date() { return QDate::fromString(text(), Qt::ISODate); }
    template <class Enum> Enum as() { return Enum(integer()); }
    std::optional<qint64> optionalInteger() { return m_statement.integer(m_column++); }
    std::optional<Instant> optionalInstant();
    std::optional<Amount> optionalAmount();
    Amount amount() { return optionalAmount().value_or(Amount{}); }

private:
    Statement& m_statement;
    int m_column = 0;
};

/// One connection, for the thread that opened it. Statements use `?`, and are prepared once: their text must come
/// from a small fixed set, and a statement cannot run again while its Rows are alive.
class Database {
public:
    /// WAL, synchronous FULL, readable by its owner alone.
    [[nodiscard]] static Result<std::unique_ptr<Database>> openFile(const QString& path);
    /// postgresql://user@host:port/name or mariadb://…; query items are passed to the driver as options.
    [[nodiscard]] static Result<std::unique_ptr<Database>> openServer(const QUrl& url);
    Database(Dialect dialect, std::unique_ptr<Connection> connection);

    [[nodiscard]] Dialect dialect() const { return m_dialect; }

    template <class... Given> [[nodiscard]] Rows select(QAnyStringView statement, const Given&... values) {
        return selectBound(statement, std::array<Value, sizeof...(Given)>{bound(values)...});
    }
    /// Returns how many rows changed.
    template <class... Given> int run(QAnyStringView statement, const Given&... values) {
        return runBound(statement, std::array<Value, sizeof...(Given)>{bound(values)...});
    }
    /// Within a transaction, for a change that should not fail and whose count is not needed. On PostgreSQL it saves
    /// a round trip; if it does fail, a later statement throws and the connection is lost.
    template <class... Given> void defer(QAnyStringView statement, const Given&... values) {
        prepared(statement).execute(Statement::Use::Defer, {}, std::array<Value, sizeof...(Given)>{bound(values)...});
    }
    /// The first column of the first row, unless there is none or it is NULL.
    template <class... Given> std::optional<qint64> integer(QAnyStringView statement, const Given&... values) {
        Rows rows = select(statement, values...);
        return rows.next() ? rows.optionalInteger() : std::nullopt;
    }
    /// Inserts a row and returns its new `id`; nothing if an ON CONFLICT DO NOTHING clause skipped it.
    template <class... Given> std::optional<qint64> insert(QAnyStringView statement, const Given&... values) {
        return insertBound(statement, std::array<Value, sizeof...(Given)>{bound(values)...});
    }
    /// Runs a statement for many rows in few calls. {ROWS} in it stands for "VALUES (…), (…)", and `values` holds row
    /// after row. `shared` fills the placeholders before it.
    void runRows(const QString& statement, int columns, Values values, Values shared = {});
    /// Such a statement, for use within a transaction. `table` is "t" or "t (a, b)".
    [[nodiscard]] QString insertion(const QString& table) const;
    void insertRows(const QString& table, int columns, Values values) { runRows(insertion(table), columns, values); }
    /// What follows a column to say that it is one of an IdList.
    [[nodiscard]] QString inList() const;

    [[nodiscard]] Rows selectBound(QAnyStringView statement, Values values);
    int runBound(QAnyStringView statement, Values values);
    /// Runs one statement without preparing it.
    void execute(const QString& statement) { m_connection->execute(statement); }
    /// The payloads that have come since PostgreSQL's LISTEN, waiting a while for the first.
    [[nodiscard]] QByteArrayList notifications(Duration longest) { return m_connection->notifications(longest); }

private:
    Statement& prepared(QAnyStringView statement);
    std::optional<qint64> insertBound(QAnyStringView statement, Values values);

    Dialect m_dialect;
    std::unique_ptr<Connection> m_connection;
    /// By the bytes of their text, so that a look-up converts nothing.
    std::unordered_map<QByteArray, std::unique_ptr<Statement>> m_prepared;
};

} // namespace redrive::sql
