#include "tests/crash/campaign/Bank.h"

#include "core/domain/JsonWriter.h"
#include "core/engine/controls/BusinessDates.h"
#include "core/engine/ledger/Book.h"
#include "core/engine/store/Store.h"
#include "core/sql/Transaction.h"
#include "tests/support/core/Suite.h"
#include "tests/support/engine/Inbox.h"

namespace redrive::test {

namespace {

constexpr auto RemitFlow = R"(
[[flow]]
name = "remit"
[[flow.step]]
name = "debit"
ledger = "WITHDRAWAL_SAVINGSACCOUNT"
target = "{account}"
body = '{"transactionDate": {date}, "transactionAmount": {amount}, "paymentTypeId": 1, "dateFormat": "yyyy-MM-dd", "locale": "en"}'
[[flow.step]]
name = "pay"
url = "PARTNER/payments"
concurrency = 8
timeout = 5
not_retryable = [503]
retry = { count = 5, interval = 0.01 }
)";

qint64 wholeDollars(const QString& amount) {
    return amount.section('.', 0, 0).toLongLong();
}

} // namespace

Bank::Bank(const QUrl& database, bool onSmallDisk) : m_engine(database) {
    if (onSmallDisk)
        m_smallDisk.emplace(m_engine.dataFolder());
    m_engine.configure(depositsConfiguration() + QByteArray(RemitFlow).replace("PARTNER", m_partner.url()));
    makeTestStore(m_engine.dataFolder(), database, systemNow());
    startEngine();
    moveDate();
    openAccounts();
    call("PUT", "/configurations/name/standing-instructions-chunk-size", R"({"value":4})");
    call("PUT", "/configurations/name/standing-instructions-partition-size", R"({"value":60})");
    call("PUT", "/configurations/name/idempotency-recoverable-error-codes",
         R"({"stringValue":"error.msg.savingsaccount.transaction.in.the.future"})");
    connectDesks();
}

void Bank::startEngine() {
    m_engine.start({}, m_port.number());
}

void Bank::openAccounts() {
    call("POST", "/clients", clientBody(m_today));
    sql::Transaction transaction(database());
    for (int account = 0; account < Accounts; ++account)
        addFundedAccount(database(), m_today, Opening);
    transaction.commit();
    m_record.paidIn = Accounts * Opening;
}

void Bank::connectDesks() {
    m_proxy.emplace(m_engine.admin().baseUrl);
    m_proxy->setHandler([this](const FaultyProxy::Command& command, const std::function<Reply()>& forward) {
        if (const std::optional<qint64> payment = Json::parseOrMissing(command.body)["transactionAmount"].integer())
            noteDelivery({*payment, command.key});
        const Reply reply = forward();
        return m_deskLosses.takesNext() ? std::nullopt : std::optional(reply);
    });
    m_directDesk.emplace(m_engine.admin().baseUrl);
    m_proxiedDesk.emplace(m_proxy->baseUrl());
    if (m_smallDisk) {
        m_directDesk->environment.insert("XDG_DATA_HOME", m_engine.dataFolder() + "/direct");
        m_proxiedDesk->environment.insert("XDG_DATA_HOME", m_engine.dataFolder() + "/proxied");
    }
    useDesk(false);
}

sql::Database& Bank::database() {
    if (!m_database)
        m_database = must(engine::connectToStore({m_engine.dataFolder()}));
    return *m_database;
}

qint64 Bank::count(const QString& rows) {
    return database().integer("SELECT count(*) FROM " + rows).value();
}

qint64 Bank::credits() {
    return count(QString("savings_transactions WHERE type = %1").arg(int(engine::Posting::Deposit))) +
           m_partner.paymentsTaken();
}

Json Bank::call(const QByteArray& method, const QString& path, const QByteArray& body) const {
    return mustSucceed(m_engine.admin(), method, path, body);
}

void Bank::moveDate() {
    m_today = m_today.addDays(1);
    call("POST", "/businessdate", engine::businessDateRequest(engine::BusinessDateType, m_today));
}

QList<Payment> Bank::newPayments(int count) {
    QList<Payment> payments;
    while (payments.size() < count)
        payments << ++m_lastPayment;
    return payments;
}

void Bank::noteAcknowledged(Payment payment) {
    const std::lock_guard lock(m_mutex);
    m_record.acknowledged << payment;
}

void Bank::noteDelivery(const Delivery& delivery) {
    const std::lock_guard lock(m_mutex);
    m_record.deliveries << delivery;
}

void Bank::notePaidIn(Payment payment) {
    const std::lock_guard lock(m_mutex);
    m_record.paidIn += payment;
}

Evidence Bank::evidence() {
    const Json queues = desk().json({"status"})["queues"];
    const std::lock_guard lock(m_mutex);
    Evidence evidence = m_record;
    for (const char* queue : {"commands", "approvals", "transactions", "rejections", "instructions"})
        evidence.openCases.insert(queue, queues[queue].integer().value());
    m_partner.addTo(evidence);
    for (sql::Rows row = database().select("SELECT type, amount FROM savings_transactions"); row.next();) {
        auto& effects = row.as<engine::Posting>() == engine::Posting::Deposit ? evidence.credits : evidence.debits;
        ++effects[wholeDollars(row.text())];
    }
    for (sql::Rows row = database().select("SELECT balance FROM savings_accounts"); row.next();)
        evidence.held += wholeDollars(row.text());
    return evidence;
}

} // namespace redrive::test
