#include "core/client/Api.h"
#include "core/client/feeds/CommandFeed.h"
#include "core/client/feeds/ReportLog.h"
#include "core/sql/Transaction.h"
#include "tests/support/core/Suite.h"
#include "tests/support/fineract/StandInFineract.h"

#include <random>

using namespace redrive;
using namespace redrive::client;
using namespace redrive::test;
using namespace std::chrono_literals;
using enum CommandStatus;

/// Every test runs on each way of reading a Fineract.
class FeedTest : public QObject {
    Q_OBJECT

    std::unique_ptr<StandInFineract> m_fineract;
    std::unique_ptr<Api> m_api;
    std::unique_ptr<CommandFeed> m_feed;
    FeedKind m_kind = FeedKind::Sql;
    QByteArray m_cursor;
    FeedPage m_firstPage;
    std::vector<CommandRow> m_rows;

    const TenantDatabase& tenant() { return m_fineract->tenant(); }

    void openNewFeed(int windowDays = 30) {
        Connection connection = m_fineract->connection();
        connection.sqlUrl = m_kind == FeedKind::Sql ? tenant().url() : QUrl();
        connection.windowDays = windowDays;
        m_feed.reset();
        m_api = must(Api::make(connection, {"secret"}));
        if (m_kind == FeedKind::Report)
            must(installReport(*m_api));
        const Account account = must(signIn(*m_api, systemNow()));
        QCOMPARE(account.feed, m_kind);
        m_feed = must(openFeed(*m_api, account));
    }

    /// What came, as "id:status".
    QString sync(Duration later = {}) {
        m_rows.clear();
        for (bool more = true, first = true; more; first = false) {
            const FeedPage page = must(m_feed->read(m_cursor, systemNow() + later));
            m_firstPage = first ? page : m_firstPage;
            m_rows.insert(m_rows.end(), page.rows.begin(), page.rows.end());
            m_cursor = page.cursor;
            more = page.more;
        }
        QStringList came;
        std::ranges::stable_sort(m_rows, {}, &CommandRow::id);
        for (const CommandRow& row : m_rows)
            came << QString("%1:%2").arg(row.id).arg(int(row.status));
        return came.join(' ');
    }

    void addSuccesses(int count, Duration age = 1h) {
        sql::Transaction all(*tenant().operator->());
        for (int added = 0; added < count; ++added)
            tenant().add({.status = Processed, .age = age});
        all.commit();
    }

private slots:
    void initTestCase_data() {
        using enum StandInFineract::Version;
        QTest::addColumn<FeedKind>("kind");
        QTest::addColumn<sql::Dialect>("dialect");
        QTest::addColumn<StandInFineract::Version>("version");
        QTest::newRow("SQL on PostgreSQL") << FeedKind::Sql << sql::Dialect::Postgres << V111;
        QTest::newRow("SQL on MariaDB") << FeedKind::Sql << sql::Dialect::MariaDb << V111;
        QTest::newRow("report on PostgreSQL") << FeedKind::Report << sql::Dialect::Postgres << V111;
        QTest::newRow("report on MariaDB") << FeedKind::Report << sql::Dialect::MariaDb << V111;
        QTest::newRow("audits of 1.11") << FeedKind::Audits << sql::Dialect::Postgres << V111;
        QTest::newRow("audits of 2026") << FeedKind::Audits << sql::Dialect::Postgres << V2026;
    }

    void init() {
        QFETCH_GLOBAL(FeedKind, kind);
        QFETCH_GLOBAL(sql::Dialect, dialect);
        QFETCH_GLOBAL(StandInFineract::Version, version);
        m_fineract = std::make_unique<StandInFineract>(version, dialect);
        m_kind = kind;
        m_cursor.clear();
        openNewFeed();
    }

    void cleanup() {
        m_feed.reset();
        m_fineract.reset();
    }

    void readsARowWithItsRouteAndExactPayload() {
        QCOMPARE(sync(), "");
        const Instant before = systemNow() - 1h;
        tenant().add({.key = "Pay-1"});
        const Instant after = systemNow() - 1h;
        QCOMPARE(sync(), "1:5");
        const CommandRow& row = m_rows.front();
        QCOMPARE(row.method + ' ' + row.path, "POST /savingsaccounts/1/transactions?command=withdrawal");
        QCOMPARE(row.payload, withdrawalOf(1));
        QCOMPARE(row.maker + ' ' + row.currency + ' ' + row.customer, "gateway KES Zoë Obi");
        QVERIFY(row.madeAt >= before && row.madeAt <= after);
        const bool blind = m_kind == FeedKind::Audits;
        QCOMPARE(row.keyState, blind ? KeyState::Hidden : KeyState::Held);
        QCOMPARE(row.originalKey, blind ? "" : "Pay-1");
        QCOMPARE(row.result, blind ? "" : shape("short of funds"));
        QCOMPARE(row.keyIgnoresCase, tenant()->dialect() == sql::Dialect::MariaDb);
        QCOMPARE(sync(), "");
    }

    void findsATransfersCurrencyThroughItsPayload() {
        tenant().add({.action = "CREATE",
                      .entity = "ACCOUNTTRANSFER",
                      .url = "/accounttransfers",
                      .payload = "{\"fromAccountType\":\"1\",\"fromAccountId\":\"1\"}"});
        QCOMPARE(sync(), "1:5");
        QCOMPARE(m_rows.front().currency, "USD");
    }

    void marksWhatCannotBeSentAgain() {
        tenant().add(
            {.action = "CREATE", .entity = "USER", .url = "/users/template", .payload = "{\"password\":\"***\"}"});
        QCOMPARE(sync(), "1:5");
        QVERIFY(m_rows.front().masked);
        QCOMPARE(m_rows.front().method + m_rows.front().path, "/users/template");
    }

    void catchesRowsThatCommitLate() {
        tenant().add({.id = 1, .status = Processed, .age = 1s});
        const TenantDatabase batch(tenant().url());
        sql::Transaction slow(*batch.operator->());
        batch.add({.id = 3, .status = Processed, .age = 1s});
        tenant().add({.id = 6, .age = 1s});
        addSuccesses(30, 1s);
        QVERIFY(sync().startsWith("1:1 6:5 7:1"));
        QCOMPARE(sync(1h), "");
        slow.commit();
        openNewFeed();
        QCOMPARE(sync(24h), "3:1");
    }

    void followsPendingRowsToTheirEnd() {
        for (const CommandStatus status :
             {AwaitingApproval, AwaitingApproval, AwaitingApproval, UnderProcessing, UnderProcessing})
            tenant().add({.status = status});
        addSuccesses(30);
        QVERIFY(sync().startsWith("1:2 2:2 3:2 4:4 5:4 6:1"));
        tenant().setStatus(1, Processed);
        tenant().remove(2);
        tenant().setStatus(4, CommandStatus::Error);
        tenant().remove(5); // It may have succeeded and been purged, so it must not come as rejected.
        QCOMPARE(sync(), "1:1 2:3 4:5");
        QCOMPARE(sync(), "");
        tenant().setStatus(4, Processed);
        QCOMPARE(sync(), "4:1");
    }

    void seesAYoungErrorTurnIntoASuccess() {
        tenant().add({.statusCode = 409, .age = 1s});
        addSuccesses(30, 1s);
        QVERIFY(sync().startsWith("1:5 2:1"));
        tenant().setStatus(1, Processed);
        QCOMPARE(sync(24h), "1:1");
    }

    void startsAtTheWindowButKeepsWhatStillWaits() {
        QFETCH_GLOBAL(StandInFineract::Version, version);
        const bool canFilter = version == StandInFineract::Version::V111;
        for (const qint64 id : {3, 4, 90})
            tenant().add({.id = id, .age = 24h * 40});
        tenant().add({.id = 95, .status = AwaitingApproval, .age = 24h * 40});
        addSuccesses(40, 24h * 31);
        tenant().add({.id = 500, .age = 24h * 29});
        m_fineract->answer("/makercheckers", "[{\"id\":95,\"madeOnDate\":1782720000.123456000}]");
        QCOMPARE(sync(), "95:2 500:5");
        QCOMPARE(m_firstPage.failuresBeforeWindow, canFilter ? std::optional<qint64>(3) : std::nullopt);

        openNewFeed(60);
        QVERIFY(sync().startsWith("3:5 4:5 90:5 95:2 96:1"));
        QVERIFY(m_firstPage.restarted);
    }

    void restartsOnAnotherLogButNotOnADeletedApproval() {
        addSuccesses(2);
        tenant().add({.status = AwaitingApproval});
        sync();
        tenant().remove(3);
        QCOMPARE(sync(), "3:3");
        QVERIFY(!m_firstPage.restarted);

        tenant().remove(2);
        QCOMPARE(sync(), "1:1");
        QVERIFY(m_firstPage.restarted);

        tenant().remove(1);
        addSuccesses(2, 5h);
        QCOMPARE(sync(), "1:1 2:1");
        QVERIFY(m_firstPage.restarted);
    }

    void readsMoreThanAPageAndThenAlmostNothing() {
        addSuccesses(2300);
        sync();
        QCOMPARE(m_rows.size(), 2300U);
        m_fineract->takeRequests();
        QCOMPARE(sync(), "");
        QVERIFY(m_fineract->takeRequests().size() <= (m_kind == FeedKind::Audits ? 4 : 1));
        QVERIFY(m_cursor.size() < 250);
    }

    void endsUpAgreeingWithAChangingLog() {
        std::mt19937 random(7); // NOLINT(cert-msc32-c,cert-msc51-cpp): the same history every time.
        std::map<qint64, CommandStatus> truth;
        std::map<qint64, CommandStatus> seen;
        const std::array statuses{Processed, Processed, CommandStatus::Error, AwaitingApproval, UnderProcessing};
        for (qint64 round = 1; round <= 12; ++round) {
            for (int step = 0; step < 10; ++step) {
                const qint64 id = 1 + qint64(random() % (round * 8));
                if (!truth.contains(id))
                    tenant().add({.id = id, .status = truth[id] = statuses.at(random() % statuses.size()), .age = 1s});
                else if (truth[id] != Processed)
                    tenant().setStatus(id, truth[id] = truth[id] == CommandStatus::Error || random() % 2
                                                           ? Processed
                                                           : CommandStatus::Error);
            }
            openNewFeed();
            sync();
            for (const CommandRow& row : m_rows)
                seen[row.id] = row.status;
            QVERIFY2(seen == truth, qPrintable(QString("round %1").arg(round)));
        }
    }
};

REDRIVE_SUITE(FeedTest)
#include "FeedTest.moc"
