#include "core/client/connections/Checkup.h"
#include "core/desk/Controls.h"
#include "core/desk/Status.h"
#include "core/domain/ApiError.h"
#include "tests/contract/Bank.h"
#include "tests/support/core/Suite.h"

#include <QUuid>

using namespace redrive;
using namespace redrive::desk;
using namespace redrive::test;
using client::FeedKind;

/// What the engine and Fineract must both do, on each feed. docs/fineract.md lists where they differ on purpose.
class ContractTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Bank> m_bank;
    std::unique_ptr<TestDesk> m_desk;
    FeedKind m_feed = FeedKind::Engine;
    qint64 m_before = 0;
    QDate m_today;
    Bank::Account m_account;

    static QString freshKey() { return QUuid::createUuid().toString(QUuid::WithoutBraces); }

    client::Answer submit(const QString& path, const QByteArray& body, const QString& key = freshKey()) {
        return m_bank->send("maker", {"POST", path, body, key});
    }
    client::Answer transact(const QString& command, QDate date, const QString& amount,
                            const QString& key = freshKey()) {
        return submit(QString("/savingsaccounts/%1/transactions?command=%2").arg(m_account.id).arg(command),
                      transactionBody(date, amount), key);
    }
    client::Answer transfer(Bank::Account to, QDate date, const QString& amount) {
        const auto side = [](const char* name, Bank::Account account) {
            return QString("\"%1OfficeId\":1,\"%1ClientId\":%2,\"%1AccountType\":2,\"%1AccountId\":%3,")
                .arg(name)
                .arg(account.client)
                .arg(account.id);
        };
        return submit(
            "/accounttransfers",
            datedBody(side("from", m_account) + side("to", to) +
                      QString("\"transferDate\":\"%1\",\"transferAmount\":%2,\"transferDescription\":\"Rent\"")
                          .arg(isoText(date), amount)));
    }

    /// This test's cases; a real server has older ones too.
    std::vector<CaseRow> ours(const TestDesk& desk, Queue queue = Queue::Commands, const QString& filter = {}) const {
        std::vector<CaseRow> rows = desk.rows(filter, queue);
        std::erase_if(rows, [&](const CaseRow& row) { return row.item.firstAttempt <= m_before; });
        return rows;
    }
    /// With the audits alone no cause is known, and `expected` is only counted.
    void compareCauses(QStringList expected) {
        QStringList causes;
        for (const CaseRow& row : ours(*m_desk))
            causes << row.item.causeTitle;
        QCOMPARE(causes, m_feed == FeedKind::Audits ? expected.fill("The server does not show why") : expected);
    }
    QStringList actSingly(const TestDesk& desk, Action action, Queue queue = Queue::Commands) {
        QStringList outcomes;
        for (const CaseRow& row : ours(desk, queue)) {
            const RunItem item = desk.items(desk.run(desk.plan({row.item.ref}, action, {.newKey = true}))).at(0);
            outcomes << (item.outcome == Outcome::NotSent ? labelOf(item.reason) : nameOf(item.outcome));
        }
        return outcomes;
    }

private slots:
    void initTestCase_data() {
        QTest::addColumn<FeedKind>("feed");
        for (const FeedKind feed : Bank::feeds())
            QTest::newRow(qPrintable(nameOf(feed))) << feed;
    }
    void initTestCase() { m_bank = std::make_unique<Bank>(); }
    void cleanupTestCase() { m_bank.reset(); }

    void init() {
        QFETCH_GLOBAL(FeedKind, feed);
        m_feed = feed;
        m_today = m_bank->businessDate();
        m_account = m_bank->openAccount("100.10");
        m_before = m_bank->newestCommand();
        m_desk = m_bank->desk("operator", feed);
        QCOMPARE(must(status(**m_desk)).server.account.feed, feed);
    }
    void cleanup() {
        m_desk.reset();
        m_bank->requireChecker("WITHDRAWAL_SAVINGSACCOUNT", false);
    }

    void aKeyReplaysItsFirstAnswer() {
        const QString paid = freshKey();
        const client::Answer first = transact("withdrawal", m_today, "10", paid);
        const client::Answer second = transact("withdrawal", m_today, "10", paid);
        QVERIFY(first.isOk() && !first.replayed && second.replayed);
        QCOMPARE(second.body, first.body);
        QCOMPARE(transact("withdrawal", m_today, "20", paid).status, m_bank->isFineract() ? 200 : 422);

        const QString refused = freshKey();
        const client::Answer tooMuch = transact("withdrawal", m_today, "500", refused);
        QCOMPARE(tooMuch.status, 403);
        QCOMPARE(ApiError::fromAnswer(403, tooMuch.body).specificCodes(),
                 QStringList{"error.msg.savingsaccount.transaction.insufficient.account.balance"});
        const client::Answer again = transact("withdrawal", m_today, "500", refused);
        QVERIFY(again.status == 403 && again.replayed);
        QCOMPARE(m_bank->balance(m_account), "90.10");
        compareCauses({"Insufficient balance"});
    }

    void aLaggingDateIsMendedByMovingIt() {
        const QDate tomorrow = m_today.addDays(1);
        const Bank::Account payee = m_bank->openAccount("1");
        const qint64 loan = m_bank->isFineract() ? m_bank->disburseLoan(payee.client) : 0;
        const QString externalId = freshKey();
        QCOMPARE(submit("/clients", clientBody(tomorrow, externalId)).status, 400);
        QCOMPARE(transact("deposit", tomorrow, "0.20").status, 400);
        QCOMPARE(transfer(payee, tomorrow, "25.05").status, 400);
        QStringList causes{"Activation date is in the future", "Transaction date is in the future",
                           "Transaction date is in the future"};
        if (loan > 0) {
            QVERIFY(!submit(QString("/loans/%1/transactions?command=repayment").arg(loan),
                            transactionBody(tomorrow, "250.25"))
                         .isOk());
            causes << causes.last();
        }
        compareCauses(causes);
        QCOMPARE(*ours(*m_desk).at(2).item.currency, "USD");
        QCOMPARE(actSingly(*m_desk, Action::Retry), QStringList(causes.size(), "Date still ahead"));

        QCOMPARE(must(changeBusinessDate(**m_desk, must(previewDateChange(**m_desk, tomorrow)), "a test", false)),
                 Applied::Done);
        QCOMPARE(actSingly(*m_desk, Action::Retry), QStringList(causes.size(), "succeeded"));
        QCOMPARE(m_bank->balance(m_account) + ' ' + m_bank->balance(payee), "75.25 26.05");
        QCOMPARE(m_bank->call("GET", "/clients?externalId=" + externalId)["pageItems"].children().size(), 1U);
        if (loan > 0)
            QCOMPARE(
                must(Amount::parse(
                         m_bank->call("GET", QString("/loans/%1").arg(loan))["summary"]["totalOutstanding"].utf8()))
                    .text(),
                "749.75");
        compareCauses({});
    }

    void twoDesksRetryShortFundsAndPayOnce() {
        const Bank::Account payee = m_bank->openAccount("1");
        QCOMPARE(transact("withdrawal", m_today, "200").status, 403);
        QCOMPARE(transfer(payee, m_today, "300").status, 403);
        compareCauses({"Insufficient balance", "Insufficient balance"});
        const auto other = m_bank->desk("operator2", m_feed);
        const Plan stale = other->plan({ours(*other).at(0).item.ref}, Action::Retry, {.newKey = true});

        QVERIFY(transact("deposit", m_today, "1000").isOk());
        QCOMPARE(actSingly(*m_desk, Action::Retry), QStringList(2, "succeeded"));
        QCOMPARE(summaryOf(other->run(stale)), "finished: 1 not-sent");
        QCOMPARE(m_bank->balance(m_account) + ' ' + m_bank->balance(payee), "600.10 301.00");
    }

    void aCheckerApprovesRejectsOrDeletes() {
        m_bank->requireChecker("WITHDRAWAL_SAVINGSACCOUNT", true);
        const QString key = freshKey();
        QCOMPARE(Json::parseOrMissing(transact("withdrawal", m_today, "10", key).body)["rollbackTransaction"].boolean(),
                 true);
        QCOMPARE(transact("withdrawal", m_today, "10", key).status, m_bank->isFineract() ? 425 : 200);
        QCOMPARE(actSingly(*m_desk, Action::Approve, Queue::Approvals), QStringList{"succeeded"});
        transact("withdrawal", m_today, "20");
        QCOMPARE(actSingly(*m_desk, Action::Reject, Queue::Approvals), QStringList{"succeeded"});

        const QString held = Json::parseOrMissing(transact("withdrawal", m_today, "30").body)["commandId"].text();
        QCOMPARE(ours(*m_desk, Queue::Approvals).size(), 1U);
        m_bank->call("DELETE", "/makercheckers/" + held);
        QCOMPARE(ours(*m_desk, Queue::Approvals).size(), 0U);
        QCOMPARE(m_bank->balance(m_account), "90.10");
    }

    void aRetryNeverGetsRoundTheChecker() {
        transact("withdrawal", m_today, "150");
        transact("deposit", m_today, "100");
        m_bank->requireChecker("WITHDRAWAL_SAVINGSACCOUNT", true);
        QCOMPARE(actSingly(*m_desk, Action::Retry), QStringList{"awaiting-approval"});
        QCOMPARE(actSingly(*m_desk, Action::Approve, Queue::Approvals), QStringList{"Your own"});
        QCOMPARE(m_bank->balance(m_account), "200.10");
        QCOMPARE(actSingly(*m_bank->desk("operator2", m_feed), Action::Approve, Queue::Approvals),
                 QStringList{"succeeded"});
        QCOMPARE(m_bank->balance(m_account), "50.10");
        QCOMPARE(labelOf(ours(*m_desk, Queue::Commands, "state:any").at(0).outlook),
                 m_feed == FeedKind::Audits ? "May be done" : "Resolved");
    }

    void aJobsRunShowsInItsHistory() {
        const QString job = "/jobs/short-name/BDT_COB1";
        const auto lastRun = [&] { return m_bank->call("GET", job)["lastRunHistory"]; };
        const auto runOnce = [&] {
            const std::optional<qint64> before = lastRun()["version"].integer();
            return m_bank->send("admin", {"POST", job + "?command=executeJob", "{}"}).status == 202 &&
                   QTest::qWaitFor([&] { return lastRun()["version"].integer() != before; }, 60'000);
        };
        m_bank->call("PUT", "/configurations/name/enable-business-date", "{\"enabled\":false}");
        const bool ran = runOnce();
        m_bank->call("PUT", "/configurations/name/enable-business-date", "{\"enabled\":true}");
        QVERIFY(ran);
        const bool failed = !m_bank->isFineract();
        QCOMPARE(lastRun()["status"].text(), failed ? "failed" : "success");
        QCOMPARE(m_desk->outlooks("id:BDT_COB1", Queue::Jobs), failed ? QStringList{"Moves the date"} : QStringList());
        QVERIFY(runOnce());
        QCOMPARE(lastRun()["status"].text(), "success");
        QCOMPARE(m_desk->outlooks("id:BDT_COB1", Queue::Jobs), QStringList());
    }
};

REDRIVE_SUITE(ContractTest)
#include "ContractTest.moc"
