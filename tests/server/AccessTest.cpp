#include "core/server/Routes.h"
#include "tests/support/engine/BothStores.h"

namespace redrive::test {

class AccessTest : public QObject {
    Q_OBJECT

    const server::Routes m_routes{systemNow};

    /// Stated apart from the routes, so that a wrong role in them shows.
    static QString leastRole(const server::Route& route) {
        const QString resource = route.pattern.section('/', 1, 1).section('?', 0, 0);
        if (route.method == "GET")
            return "viewer";
        const QStringList ledger{
            "clients", "groups", "centers", "savingsaccounts", "accounttransfers", "standinginstructions", "batches"};
        const QStringList fromSenders{"/recovery/flows/{name}/transactions", "/recovery/replies"};
        return ledger.contains(resource) || fromSenders.contains(route.pattern) ? "maker" : "operator";
    }

private slots:
    void initTestCase_data() { onBothStores(); }

    void everyRouteChecksTheSignInAndTheRole() {
        const TestEngine engine = engineOnThisStore();
        engine.openAccount(1);
        const QStringList roles{"viewer", "maker", "operator", "admin"};
        for (const server::Route& route : m_routes.all()) {
            if (route.pattern == "/authentication")
                continue;
            const QString name = route.pattern.startsWith("/jobs")           ? "BDT_INC1"
                                 : route.pattern.startsWith("/businessdate") ? "COB_DATE"
                                                                             : "maker-checker";
            const QString path = QString(route.pattern).replace("{id}", "1").replace("{name}", name);
            QCOMPARE(engine.send(route.method, path, "{}", {}, {}).status, 401);
            for (const QString& role : roles) {
                const Reply reply = engine.send(route.method, path, "{}", {}, role);
                const QByteArray shown = route.method + ' ' + (path + " as " + role).toUtf8() + ": " + reply.body;
                const bool allowed = roles.indexOf(role) >= roles.indexOf(leastRole(route));
                QVERIFY2(allowed == (reply.code() != "error.msg.not.authorized"), shown);
                QVERIFY2(reply.status < 500 && reply.json().hasValue(), shown);
                QVERIFY2(reply.code() != "error.msg.path.invalid", shown);
            }
        }
    }

    void theDescriptionListsExactlyTheRoutes() {
        const TestEngine engine = engineOnThisStore();
        QStringList served;
        for (const server::Route& route : m_routes.all())
            served << route.method + ' ' + route.pattern + ' ' + engine::roleNames()[int(route.role)];
        QStringList described;
        for (const Json& path : engine.call("GET", "/recovery/openapi.json")["paths"].children()) {
            for (const Json& operation : path.children()) {
                QStringList queries{""};
                for (const Json& parameter : operation["parameters"].children()) {
                    if (parameter["name"].text() != "command")
                        continue;
                    queries.clear();
                    for (const Json& command : parameter["schema"]["enum"].children())
                        queries << "?command=" + command.text();
                }
                for (const QString& query : queries)
                    described << operation.name().toByteArray().toUpper() + ' ' + path.name().toByteArray() + query +
                                     ' ' + operation["x-role"].text();
            }
        }
        served.sort();
        described.sort();
        QCOMPARE(described, served);
    }

    void aRememberedSignInAdmitsNoOtherPassword() {
        const TestEngine engine = engineOnThisStore();
        QCOMPARE(engine.send("GET", "/clients").status, 200);
        for (const auto& [user, password] : {std::pair{"admin", "Secret"}, {"admins", "ecret"}, {"system", ""}}) {
            const Reply reply = Caller{engine.baseUrl(), user, password}.send("GET", "/clients");
            QCOMPARE(reply.status, 401);
            QVERIFY_CONTAINS(reply.body, "The user name or the password is wrong.");
        }
    }

    void theTenantIsNamedInAHeaderOrTheQuery() {
        const TestEngine engine = engineOnThisStore();
        const Caller none{.baseUrl = engine.baseUrl(), .tenant = ""};
        QCOMPARE(none.send("GET", "/clients").code(), "error.msg.invalid.tenant.identifier");
        QCOMPARE(none.send("GET", "/clients?tenantIdentifier=other").status, 400);
        QCOMPARE(none.send("GET", "/clients?tenantIdentifier=default").status, 200);
    }

    void theLoginCheckListsPermissions() {
        const TestEngine engine = engineOnThisStore();
        const auto logIn = [&](const QString& user, const QString& password = "secret") {
            return engine.send("POST", "/authentication",
                               JsonObject().add("username", user).add("password", password).text(), {}, {});
        };
        const auto permissions = [&](const QString& user) {
            QStringList codes;
            for (const Json& code : logIn(user).json()["permissions"].children())
                codes << code.text();
            return codes;
        };
        QCOMPARE(logIn("admin", "wrong").code(), "error.msg.not.authenticated");
        QCOMPARE(permissions("admin"), QStringList{"ALL_FUNCTIONS"});
        QCOMPARE(permissions("viewer"), QStringList{"ALL_FUNCTIONS_READ"});
        QCOMPARE(permissions("maker").filter("CLIENT"), QStringList{"CREATE_CLIENT"});
        const QStringList operating = permissions("operator");
        QVERIFY(operating.contains("CREATE_CLIENT_CHECKER") && operating.contains("UPDATE_BUSINESS_DATE"));
        QVERIFY(!operating.contains("ALL_FUNCTIONS") && !operating.contains("CHECKER_SUPER_USER"));
    }
};

REDRIVE_SUITE(AccessTest)

} // namespace redrive::test

#include "AccessTest.moc"
