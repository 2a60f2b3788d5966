#include "core/domain/Text.h"
#include "core/sql/Connection.h"
#include "core/sql/Database.h"

#include <QSqlDatabase>
#include <QSqlError>
#include <QSqlQuery>
#include <QUrlQuery>

#include <atomic>

namespace redrive::sql {

namespace {

QString reasonOf(const QSqlError& error) {
    const QString reason = error.databaseText().isEmpty() ? error.driverText() : error.databaseText();
    return reason.section('\n', 0, 0).simplified();
}

[[noreturn]] void raiseServerFailure(const QSqlError& error) {
    throw Failure(error.nativeErrorCode().isEmpty() ? Failure::Kind::Disconnected : Failure::Kind::Other,
                  Text::tr("The database reported: %1").arg(reasonOf(error)));
}

/// Qt takes a null string for NULL.
QVariant variantOf(const Value& value) {
    if (const QString* text = std::get_if<QString>(&value))
        return text->isNull() ? QStringLiteral("") : *text;
    if (const QByteArray* bytes = std::get_if<QByteArray>(&value))
        return bytes->isNull() ? QByteArray("") : *bytes;
    const qint64* number = std::get_if<qint64>(&value);
    return number ? *number : QVariant{};
}

class MariaDbStatement final : public Statement {
public:
    MariaDbStatement(const QSqlDatabase& server, const QString& text) : m_query(server) {
        m_query.setForwardOnly(true);
        if (!m_query.prepare(text))
            raiseServerFailure(m_query.lastError());
    }

    void execute(Use, Values leading, Values values) override {
        for (int place = 0; const Values part : {leading, values}) {
            for (const Value& value : part)
                m_query.bindValue(place++, variantOf(value));
        }
        if (!m_query.exec())
            raiseServerFailure(m_query.lastError());
    }
    void finish() override { m_query.finish(); }
    [[nodiscard]] int changedRows() const override { return m_query.numRowsAffected(); }
    [[nodiscard]] qint64 insertedId() const override { return m_query.lastInsertId().toLongLong(); }

    bool next() override {
        if (m_query.next())
            return true;
        if (m_query.lastError().isValid())
            raiseServerFailure(m_query.lastError());
        return false;
    }
    std::optional<qint64> integer(int column) override {
        const QVariant value = m_query.value(column);
        return value.isNull() ? std::nullopt : std::optional(value.toLongLong());
    }
    QString text(int column) override { return m_query.value(column).toString(); }
    QByteArrayView bytes(int column) override { return m_bytes = m_query.value(column).toByteArray(); }

private:
    QSqlQuery m_query;
    QByteArray m_bytes;
};

class MariaDbConnection final : public Connection {
public:
    MariaDbConnection() {
        static std::atomic<qint64> opened = 0;
        handle = QSqlDatabase::addDatabase("QMARIADB", QString("redrive-%1").arg(++opened));
    }
    ~MariaDbConnection() override {
        const QString name = handle.connectionName();
        handle = {};
        QSqlDatabase::removeDatabase(name);
    }
    Q_DISABLE_COPY_MOVE(MariaDbConnection)

    std::unique_ptr<Statement> prepare(const QString& statement) override {
        return std::make_unique<MariaDbStatement>(handle, statement);
    }
    void execute(const QString& statement) override {
        if (QSqlQuery query(handle); !query.exec(statement))
            raiseServerFailure(query.lastError());
    }

    QSqlDatabase handle;
};

} // namespace

Result<std::unique_ptr<Connection>> connectToMariaDb(const QUrl& url) {
    auto connection = std::make_unique<MariaDbConnection>();
    QSqlDatabase& handle = connection->handle;
    handle.setHostName(url.host());
    handle.setPort(url.port());
    handle.setUserName(url.userName());
    handle.setPassword(url.password());
    handle.setDatabaseName(url.path().mid(1));
    QStringList options{"MYSQL_OPT_CONNECT_TIMEOUT=10", "MYSQL_OPT_READ_TIMEOUT=40"};
    for (const auto& [name, value] : QUrlQuery(url).queryItems(QUrl::FullyDecoded))
        options << name + '=' + value;
    handle.setConnectOptions(options.join(';'));
    if (!handle.open())
        return fail(ErrorCode::Unavailable,
                    Text::tr("Cannot open the database %1: %2")
                        .arg(url.toString(QUrl::RemovePassword | QUrl::RemoveQuery), reasonOf(handle.lastError())));
    return connection;
}

} // namespace redrive::sql
