#pragma once

#include "core/domain/Result.h"
#include "core/sql/Value.h"

#include <QUrl>

#include <memory>

// What `Database` needs of a driver. A statement that fails throws a Failure.

namespace redrive::sql {

class Statement {
public:
    /// Defer is a Change that the driver may hold back until the next statement that is not.
    enum class Use { Change, Read, Defer };

    Statement() = default;
    virtual ~Statement() = default;
    Q_DISABLE_COPY_MOVE(Statement)

    /// `leading` fills the first placeholders. After a Read, `finish` must follow.
    virtual void execute(Use use, Values leading, Values values) = 0;
    virtual void finish() = 0;
    [[nodiscard]] virtual int changedRows() const = 0;
    [[nodiscard]] virtual qint64 insertedId() const = 0;

    [[nodiscard]] virtual bool next() = 0;
    [[nodiscard]] virtual std::optional<qint64> integer(int column) = 0;
    /// NULL gives a null string.
    [[nodiscard]] virtual QString text(int column) = 0;
    /// Valid until the next call.
    [[nodiscard]] virtual QByteArrayView bytes(int column) = 0;
};

class Connection {
public:
    Connection() = default;
    virtual ~Connection() = default;
    Q_DISABLE_COPY_MOVE(Connection)

    /// The statement must not outlive the connection.
    [[nodiscard]] virtual std::unique_ptr<Statement> prepare(const QString& statement) = 0;
    virtual void execute(const QString& statement) = 0;
    [[nodiscard]] virtual QByteArrayList notifications(Duration) { return {}; }
};

/// Through SQLite's own interface, since Qt Sql spends more on passing a row than SQLite does on storing it.
[[nodiscard]] Result<std::unique_ptr<Connection>> connectToFile(const QString& path);
/// Through libpq, which can send several statements in one round trip.
[[nodiscard]] Result<std::unique_ptr<Connection>> connectToPostgres(const QUrl& url);
/// Through Qt Sql.
[[nodiscard]] Result<std::unique_ptr<Connection>> connectToMariaDb(const QUrl& url);

} // namespace redrive::sql
