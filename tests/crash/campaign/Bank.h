#pragma once

#include "core/sql/Database.h"
#include "tests/crash/campaign/Machine.h"
#include "tests/crash/campaign/Partner.h"
#include "tests/support/desk/FaultyProxy.h"
#include "tests/support/desk/Redrivectl.h"
#include "tests/support/engine/EngineProcess.h"

namespace redrive::test {

/// A real engine with funded accounts, a partner that it pays, two real desks, and a record of what it has promised.
/// Its flow "remit" takes a payment from an account to the partner, and "deposits" books the files of its inbox.
class Bank {
public:
    static constexpr int Accounts = 20;
    static constexpr qint64 Opening = 1'000'000'000;

    /// An empty address means SQLite.
    Bank(const QUrl& database, bool onSmallDisk);

    [[nodiscard]] EngineProcess& engine() { return m_engine; }
    [[nodiscard]] Partner& partner() { return m_partner; }
    [[nodiscard]] const std::optional<SmallDisk>& smallDisk() const { return m_smallDisk; }
    void startEngine();

    /// One desk reaches the engine directly, and the other through a proxy that can lose answers.
    void useDesk(bool proxied) { m_desk = proxied ? &*m_proxiedDesk : &*m_directDesk; }
    [[nodiscard]] const Redrivectl& desk() const { return *m_desk; }
    /// Of the answers to senders and from the partner, and of those to the proxied desk.
    [[nodiscard]] Losses& paymentLosses() { return m_paymentLosses; }
    [[nodiscard]] Losses& deskLosses() { return m_deskLosses; }

    /// The test's own connection, made when needed.
    [[nodiscard]] sql::Database& database();
    /// Comes before a crash. An open connection would spare SQLite its recovery.
    void disconnect() { m_database.reset(); }
    [[nodiscard]] qint64 count(const QString& rows);
    /// How many payments have arrived so far.
    [[nodiscard]] qint64 credits();

    /// As admin. It fails the test unless it succeeds.
    Json call(const QByteArray& method, const QString& path, const QByteArray& body = {}) const;
    [[nodiscard]] QDate today() const { return m_today; }
    void moveDate();

    [[nodiscard]] QList<Payment> newPayments(int count);
    [[nodiscard]] static qint64 accountOf(Payment payment) { return 1 + payment % Accounts; }
    /// These three are for any thread.
    void noteAcknowledged(Payment payment);
    void noteDelivery(const Delivery& delivery);
    void notePaidIn(Payment payment);
    void expectCases(const QString& queue, qint64 count) { m_record.dueCases[queue] += count; }

    [[nodiscard]] Evidence evidence();

private:
    void openAccounts();
    void connectDesks();

    std::mutex m_mutex;
    Evidence m_record;
    Payment m_lastPayment = 0;
    QDate m_today{2027, 3, 2};
    Losses m_paymentLosses;
    Losses m_deskLosses;
    Partner m_partner{m_paymentLosses};
    KeptPort m_port;
    EngineProcess m_engine;
    std::optional<SmallDisk> m_smallDisk;
    std::unique_ptr<sql::Database> m_database;
    std::optional<FaultyProxy> m_proxy;
    std::optional<Redrivectl> m_directDesk;
    std::optional<Redrivectl> m_proxiedDesk;
    const Redrivectl* m_desk = nullptr;
};

} // namespace redrive::test
