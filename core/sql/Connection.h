#pragma once

#include "core/domain/Result.h"
#include "core/sql/Value.h"

#include <QUrl>

#include <memory>

// What `Database` needs of a driver. A statement that fails throws a Failure.

namespace redrive::sql {

class Statement {
public:
    enum class Use { Change, Read };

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
};

/// Through SQLite's own interface, since Qt Sql spends more on passing a row than SQLite does on storing it.
[[nodiscard]] Result<std::unique_ptr<Connection>> connectToFile(const QString& path);
/// Through Qt Sql: PostgreSQL, or else MariaDB.
[[nodiscard]] Result<std::unique_ptr<Connection>> connectToServer(const QUrl& url, bool postgres);

} // namespace redrive::sql
