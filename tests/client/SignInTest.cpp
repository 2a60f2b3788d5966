#include "core/client/Api.h"
#include "core/client/connections/Checkup.h"
#include "core/client/connections/TwoFactor.h"
#include "tests/support/core/Suite.h"
#include "tests/support/fineract/StandInFineract.h"

using namespace redrive;
using namespace redrive::client;
using namespace redrive::test;
using namespace std::chrono_literals;

class SignInTest : public QObject {
    Q_OBJECT

    std::unique_ptr<StandInFineract> m_fineract;
    Connection m_connection;
    const Secrets m_secrets{"secret"};

    void changeUser(const QByteArray& from, const QByteArray& to) {
        m_fineract->answer("/authentication", shape("/authentication").replace(from, to));
    }
    Result<Checkup> tryIt() { return checkUp(m_connection, m_secrets, systemNow()); }
    QString findingOn(const QString& topic) {
        const std::vector<client::Finding> findings = must(tryIt()).findings;
        const auto found = std::ranges::find(findings, topic, &client::Finding::topic);
        return found == findings.end() ? QString() : nameOf(found->level) + ": " + found->text;
    }

private slots:
    void init() {
        m_fineract = std::make_unique<StandInFineract>(StandInFineract::Version::V111);
        m_fineract->tenant().add({});
        m_connection = m_fineract->connection();
    }

    void cleanup() { m_fineract.reset(); }

    void readsAStockServer() {
        const Checkup checkup = must(tryIt());
        QCOMPARE(checkup.server.account.kind, ServerKind::Fineract);
        QCOMPARE(checkup.server.settings.businessDate, QDate(2026, 12, 3));
        QVERIFY(checkup.canInstallReport && !checkup.hasProblem() && !checkup.server.settings.purgeAge);
        QVERIFY_CONTAINS(findingOn("Failures"), "limited: Read from the audit trail, which hides each error");
        QVERIFY_CONTAINS(findingOn("Recoverable errors"), "None before Fineract 1.17");
    }

    void namesWhyTheSignInFailed_data() {
        QTest::addColumn<int>("status");
        QTest::addColumn<QByteArray>("body");
        QTest::addColumn<QString>("words");
        QTest::newRow("a wrong password") << 401 << QByteArray() << "refused the sign-in";
        QTest::newRow("an unknown tenant") << 400 << QByteArray() << "does not know the tenant";
        QTest::newRow("expired on 1.11") << 200 << QByteArray("{\"username\":\"x\",\"shouldRenewPassword\":true}")
                                         << "has expired";
        QTest::newRow("expired later") << 403 << QByteArray("{\"shouldRenewPassword\":true}") << "has expired";
        QTest::newRow("a web site") << 200 << QByteArray("<html>") << "is not the API";
    }
    void namesWhyTheSignInFailed() {
        QFETCH(int, status);
        QFETCH(QByteArray, body);
        QFETCH(QString, words);
        m_fineract->answer("/authentication", body, status);
        QVERIFY_CONTAINS(errorOf(tryIt()), words);
    }

    void aBearerTokenAsksForTheUsersDetails() {
        m_connection.signIn = SignInKind::BearerToken;
        m_fineract->route("/userdetails", [](const server::HttpRequest& request) {
            return engine::Answer{request.authorization == "Bearer secret" ? 200 : 401, shape("/authentication")};
        });
        QCOMPARE(must(tryIt()).server.account.user, "operator");
        QVERIFY_CONTAINS(errorOf(checkUp(m_connection, {"stale"}, systemNow())), "refused the token");
    }

    void twoFactorTakesThreeSteps() {
        changeUser("Required\": false", "Required\": true");
        QCOMPARE(tryIt().error().code, ErrorCode::SecondFactor);
        QCOMPARE(must(deliveryMethods(m_connection, m_secrets)).at(0).target, "operator@localhost");
        m_fineract->takeRequests();
        must(sendCode(m_connection, m_secrets, "email"));
        QVERIFY_CONTAINS(errorOf(redeemCode(m_connection, m_secrets, "A&B")), "code is wrong");
        QCOMPARE(m_fineract->takeRequests(),
                 QStringList({"POST /twofactor?deliveryMethod=email", "POST /twofactor/validate?token=A%26B"}));
        m_fineract->answer("/twofactor/validate", "{\"token\":\"t0k\"}");
        QVERIFY(checkUp(m_connection, {"secret", must(redeemCode(m_connection, m_secrets, "AB"))}, systemNow()));
    }

    void warnsABranchUserOfTheEmptyQueue() {
        changeUser("\"officeId\": 1", "\"officeId\": 2");
        QVERIFY_CONTAINS(findingOn("Failures"),
                         "problem: Fineract shows failed and waiting commands only to users of the head office");
        m_connection.sqlUrl = m_fineract->tenant().url();
        QVERIFY_CONTAINS(findingOn("Failures"), "good");
    }

    void aReadOnlyNodeRefusesEvenTheSignInCall() {
        m_fineract->answer("/authentication", shape("read-only refusal"), 405);
        QVERIFY_CONTAINS(findingOn("Retries"), "read-only");
        m_fineract->answer("/offices", "", 401);
        QVERIFY_CONTAINS(errorOf(tryIt()), "refused the sign-in");
    }

    void assumesTheWorstOfSettingsThatItMayNotRead() {
        changeUser("\"ALL_FUNCTIONS\"", "\"READ_AUDIT \", \"DEPOSIT_SAVINGSACCOUNT\"");
        const Settings settings = must(tryIt()).server.settings;
        QVERIFY(settings.makerCheckerOn && !settings.checkedKnown && settings.purgeAge == 24h * 30);
        QVERIFY_CONTAINS(findingOn("Retries"), "lacks CREATE_CLIENT, WITHDRAWAL_SAVINGSACCOUNT");
        QVERIFY_CONTAINS(findingOn("Jobs"), "READ_SCHEDULER");
    }

    void noticesAnotherTenantsDatabase() {
        const TenantDatabase other(sql::Dialect::Postgres);
        other.add({.age = 2h});
        m_connection.sqlUrl = other.url();
        QVERIFY_CONTAINS(findingOn("Failures"), "problem: This database holds other commands");
    }

    void refusesAnAuditTrailThatCannotTellFailures() {
        m_fineract->answer("/audits", "{\"pageItems\":[{\"id\":1}]}");
        QVERIFY_CONTAINS(findingOn("Failures"),
                         "problem: This server's audit trail cannot tell failures from successes");
    }

    void readsEachShapeOfATime() {
        for (const char* written : {"1782720000123", "1782720000.123456000", "\"2026-06-29T13:30:00.123+05:30\""})
            QCOMPARE(instantFromAnswer(must(Json::parse(written))), instantOf(1782720000123));
    }
};

REDRIVE_SUITE(SignInTest)
#include "SignInTest.moc"
