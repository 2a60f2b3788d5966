#pragma once

#include "core/domain/Amount.h"
#include "core/domain/Time.h"
#include "core/server/HttpServer.h"
#include "tests/support/engine/Http.h"

#include <QTemporaryDir>

namespace redrive::engine {
class Engine;
}
namespace redrive::server {
class Server;
}
namespace redrive::sql {
class Database;
}

namespace redrive::test {

struct TestEngineOptions {
    bool postgres = false;
    /// Called from the engine's threads.
    Clock clock = systemNow;
    server::HttpLimits limits;
    /// Written to the data folder before the start, by name. "redrive.toml" is the configuration.
    QMap<QString, QByteArray> files;
};

/// A real engine and HTTP server on background threads, in a temporary folder. Its users are admin, operator,
/// operator2, maker and viewer, all with the password "secret". The helpers block, need no event loop, and fail the
/// test if the engine refuses.
class TestEngine {
public:
    explicit TestEngine(TestEngineOptions options = {});
    ~TestEngine();
    Q_DISABLE_COPY_MOVE(TestEngine)

    [[nodiscard]] QUrl baseUrl() const { return m_baseUrl; }
    [[nodiscard]] QString dataFolder() const { return m_folder.path(); }
    /// Empty on SQLite.
    [[nodiscard]] QUrl databaseUrl() const { return m_databaseUrl; }
    void stop();
    /// On the same store and port, with the configuration as it is now.
    void start();
    /// Into the data folder.
    void writeFile(const QString& name, const QByteArray& content) const;
    [[nodiscard]] engine::Engine& engine() const;

    Reply send(const QByteArray& method, const QString& path, const QByteArray& body = {}, const QString& key = {},
               const QString& user = "admin") const;
    /// Sends as admin, and fails the test unless that succeeds.
    Json call(const QByteArray& method, const QString& path, const QByteArray& body = {}) const;

    [[nodiscard]] QDate businessDate() const;
    void setBusinessDate(QDate date) const;
    /// Turns maker-checker on, and flags a permission such as "CREATE_CLIENT".
    void requireChecker(const QString& permission) const;
    [[nodiscard]] qint64 clientCount() const;
    /// An active savings account of a new client, opened on the business date.
    qint64 openAccount(Amount deposit = {}) const;
    qint64 openAccount(qint64 deposit) const;
    qint64 openAccount(const char* deposit) const;
    qint64 openAccount(int deposit) const { return openAccount(qint64(deposit)); }
    [[nodiscard]] Amount balance(qint64 accountId) const;

    /// A connection of the test's own, beside the engine's.
    [[nodiscard]] std::unique_ptr<sql::Database> database() const;

private:
    TestEngineOptions m_options;
    QTemporaryDir m_folder;
    QUrl m_databaseUrl;
    QUrl m_baseUrl;
    std::unique_ptr<server::Server> m_server;
};

/// A new store with a TestEngine's users. An empty address means SQLite.
void makeTestStore(const QString& dataFolder, const QUrl& database, Instant now);
/// An active account of client 1, written straight into the store.
void addFundedAccount(sql::Database& database, QDate opened, qint64 balance);
/// Fails the test unless the answer is a success.
Json mustSucceed(const Caller& caller, const QByteArray& method, const QString& path, const QByteArray& body = {});

/// `members` with the date format and locale that the other bodies use.
[[nodiscard]] QByteArray datedBody(const QString& members);
/// The body that creates an active client. The external id is left out if empty.
[[nodiscard]] QByteArray clientBody(QDate activation, const QString& externalId = {});
/// The body of a deposit or withdrawal.
[[nodiscard]] QByteArray transactionBody(QDate date, const QString& amount);

} // namespace redrive::test
