#include "core/client/feeds/SqlLog.h"
#include "tests/support/core/Suite.h"
#include "tests/support/fineract/TenantDatabase.h"

using namespace redrive;
using namespace redrive::client;
using namespace redrive::test;

class SqlLogTest : public QObject {
    Q_OBJECT

    std::optional<TenantDatabase> m_tenant;
    const QString m_password = "p@ss/w%41rd;x";

private slots:
    void initTestCase_data() {
        QTest::addColumn<sql::Dialect>("dialect");
        QTest::newRow("PostgreSQL") << sql::Dialect::Postgres;
        QTest::newRow("MariaDB") << sql::Dialect::MariaDb;
    }

    void init() {
        QFETCH_GLOBAL(sql::Dialect, dialect);
        m_tenant.emplace(dialect);
        m_tenant->add({});
    }

    void cleanup() { m_tenant.reset(); }

    void needsOnlyTheDocumentedGrant() {
        SqlLog log(
            m_tenant->grant({"m_portfolio_command_source", "m_appuser(id,username)", "m_client(id,display_name)",
                             "m_savings_account(id,client_id,currency_code)", "m_loan(id,client_id,currency_code)"},
                            m_password),
            m_password);
        QCOMPARE(must(log.rows(0, 9, 9)).at(0).currency, "KES");
    }

    void doesWithoutTheAccountTables() {
        SqlLog log(m_tenant->grant({"m_portfolio_command_source", "m_appuser(id,username)"}, m_password), m_password);
        const StoredCommand row = must(log.rows(0, 9, 9)).at(0);
        QCOMPARE(row.key + row.currency, "key-1");
        QVERIFY(!log.readsAccounts());
    }

    void namesTheTableThatItMayNotRead() {
        SqlLog log(m_tenant->grant({"m_appuser"}, m_password), m_password);
        const QString error = errorOf(log.glance({}));
        QVERIFY_CONTAINS(error, "m_portfolio_command_source");
        QVERIFY(!error.contains(m_password));
    }

    void connectsAgainAfterARestart() {
        SqlLog log(m_tenant->url(), {});
        QCOMPARE(must(log.glance({})).newestId, 1);
        m_tenant->dropOtherSessions();
        m_tenant->add({});
        QCOMPARE(must(log.glance({})).newestId, 2);
    }

    void cannotWriteEvenAsTheOwner() {
        const TenantDatabase& tenant = *m_tenant;
        tenant->execute(tenant->dialect() == sql::Dialect::Postgres
                            ? "CREATE FUNCTION scribble() RETURNS text LANGUAGE sql AS 'DELETE FROM m_client RETURNING "
                              "display_name'"
                            : "CREATE FUNCTION scribble() RETURNS text BEGIN DELETE FROM m_client; RETURN 'x'; END");
        tenant->execute("DROP TABLE m_appuser");
        tenant->execute("CREATE VIEW m_appuser AS SELECT 2 AS id, scribble() AS username");
        QVERIFY_CONTAINS(errorOf(SqlLog(tenant.url(), {}).rows(0, 9, 9)).toLower().replace('-', ' '), "read only");
    }
};

REDRIVE_SUITE(SqlLogTest)
#include "SqlLogTest.moc"
