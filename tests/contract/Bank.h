#pragma once

#include "core/client/Api.h"
#include "core/client/Server.h"
#include "tests/support/desk/TestDesk.h"
#include "tests/support/engine/TestEngine.h"

namespace redrive::test {

/// The server under contract: a new engine, or the Fineract that REDRIVE_FINERACT_URL names. On Fineract it adds
/// products, roles and users, and moves the business date, so that must be a server to throw away.
class Bank {
public:
    Bank();
    ~Bank();
    Q_DISABLE_COPY_MOVE(Bank)

    [[nodiscard]] static QList<client::FeedKind> feeds();
    [[nodiscard]] bool isFineract() const { return !m_engine; }

    /// As "admin", "maker", "operator" or "operator2".
    client::Answer send(const QString& user, const client::Request& request) const;
    /// Sends as admin, and fails the test unless that succeeds.
    Json call(const QByteArray& method, const QString& path, const QByteArray& body = {}) const;
    /// Its clock runs ahead, so that no test waits for a Fineract failure's first minute.
    [[nodiscard]] std::unique_ptr<TestDesk> desk(const QString& user, client::FeedKind feed) const;

    [[nodiscard]] QDate businessDate() const;
    void requireChecker(const QString& permission, bool required) const;
    [[nodiscard]] qint64 newestCommand() const;

    struct Account {
        qint64 client = 0;
        qint64 id = 0;
    };
    [[nodiscard]] Account openAccount(const QString& deposit) const;
    [[nodiscard]] QString balance(Account account) const;
    /// Of 1,000, with no interest. Only Fineract has loans.
    [[nodiscard]] qint64 disburseLoan(qint64 client) const;

private:
    void prepareFineract();
    void addUser(const QString& name, const QStringList& permissions);
    [[nodiscard]] client::Connection connectionOf(const QString& user) const;
    [[nodiscard]] client::Secrets secretsOf(const QString& user) const;

    std::unique_ptr<TestEngine> m_engine;
    client::Connection m_connection;
    /// Keeps this run's names apart from earlier runs'.
    QString m_suffix;
    qint64 m_savingsProduct = 1;
    qint64 m_loanProduct = 0;
};

} // namespace redrive::test
