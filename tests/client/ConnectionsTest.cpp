#include "core/client/Api.h"
#include "core/client/connections/Certificate.h"
#include "core/client/connections/SavedConnections.h"
#include "core/domain/PrivateFiles.h"
#include "tests/support/core/Suite.h"
#include "tests/support/desk/Redrivectl.h"
#include "tests/support/fineract/MemoryKeychain.h"
#include "tests/support/fineract/StandInFineract.h"
#include "tests/support/fineract/TlsServer.h"

using namespace redrive;
using namespace redrive::client;
using namespace redrive::test;

class ConnectionsTest : public QObject {
    Q_OBJECT

    static Connection production() {
        return {.name = "prod",
                .url = baseUrlFrom("bank.invalid:8443"),
                .user = "ada",
                .label = "LIVE",
                .colour = "#b42318",
                .timeZone = "Africa/Lagos",
                .keyHeader = "X-Key",
                .sqlUrl = QUrl("mariadb://ro@db.invalid/t"),
                .windowDays = 9};
    }

    static Answer reach(const Connection& connection) { return must(Api::make(connection, {}))->send({.path = "/"}); }

private slots:
    void savesEverythingButSecretsForItsOwnerAlone() {
        const QTemporaryDir folder;
        const SavedConnections saved(folder.path());
        Connection typed = production();
        typed.sqlUrl.setPassword("hunter22");
        must(saved.save(typed));
        QVERIFY(must(saved.find("prod")) == production());
        const QString file = folder.filePath("connections.json");
        QVERIFY(!must(readFile(file)).contains("hunter22"));
        QVERIFY(!(QFile::permissions(file) & (QFile::ReadGroup | QFile::ReadOther)));
        QVERIFY_CONTAINS(errorOf(saved.save(production())), "exists already");

        must(writePrivateFile(file, "[{"));
        QVERIFY_CONTAINS(errorOf(saved.save(production())), "Mend or delete it");
        QCOMPARE(must(readFile(file)), "[{");
    }

    void plainHttpStaysOnLoopback() {
        Connection plain{.url = baseUrlFrom("http://bank.invalid")};
        QVERIFY_CONTAINS(errorOf(check(plain)), "Plain HTTP");
        plain.allowPlainHttp = true;
        QVERIFY(check(plain));
    }

    void anEditedAddressDoesNotGetTheOldPasswords() {
        MemoryKeychain keychain;
        Connection connection = production();
        must(keychain.store(connection, {"one", "two", "three"}));
        QVERIFY(keychain.find(connection) == Secrets({"one", "two", "three"}));
        connection.sqlUrl.setHost("other.invalid");
        QVERIFY(keychain.find(connection) == Secrets({"one", "two"}));
        connection.url.setHost("other.invalid");
        QVERIFY(!keychain.find(connection));
    }

    void aCertificateIsTrustedOnlyByChoice() {
        const TlsServer server;
        const TlsServer another;
        Connection connection{.url = server.url()};
        QCOMPARE(reach(connection).problem.code, ErrorCode::Untrusted);

        const Certificate certificate = must(fetchCertificate(server.url()));
        QCOMPARE(certificate.fingerprint, server.fingerprint());
        connection.pinnedKey = certificate.key;
        QCOMPARE(reach(connection).status, 200);
        connection.url = another.url();
        QVERIFY_CONTAINS(reach(connection).problem.message, "another certificate");

        QCOMPARE(reach({.url = server.url(), .caFile = server.certificateFile()}).status, 200);
        QCOMPARE(reach({.url = another.url(), .caFile = server.certificateFile()}).problem.code, ErrorCode::Untrusted);
    }

    void theVerbsAddUseAndRemoveAConnection() {
        const StandInFineract fineract(StandInFineract::Version::V111);
        fineract.tenant().add({});
        Redrivectl ctl{QUrl()};
        const QTemporaryDir config;
        ctl.environment.insert("XDG_CONFIG_HOME", config.path());
        ctl.environment.insert("DBUS_SESSION_BUS_ADDRESS", "disabled:"); // The developer's keychain stays untouched.
        ctl.environment.insert("REDRIVE_PASSWORD", "secret");
        const QStringList add{"connection", "add",     "test", "--url", fineract.connection().url.toString(),
                              "--user",     "operator"};
        QCOMPARE(ctl.json(add)["feed"].text(), "audits");
        QCOMPARE(ctl.run(add).status, 2);
        QCOMPARE(ctl.json({"connection", "install-report", "test"})["installed"].boolean(), true);
        QCOMPARE(ctl.json({"connection", "test", "test"})["feed"].text(), "report");
        QVERIFY_CONTAINS(ctl.json({"list", "commands", "--connection", "test"}).children().at(0)["cause"].text(),
                         "insufficient");
        QVERIFY_CONTAINS(ctl.run({"status", "--connection", "test", "--tenant", "x"}).errors, "does not go with");
        ctl.json({"connection", "remove", "test"});
        QVERIFY(ctl.json({"connection", "list"}).children().empty());

        const TlsServer untrusted;
        const Redrivectl::Ended refused = ctl.run({"status", "--url", untrusted.url().toString(), "--user", "x"});
        QCOMPARE(refused.status, 3);
        QVERIFY_CONTAINS(refused.errors, "--trust " + must(fetchCertificate(untrusted.url())).key);
    }
};

REDRIVE_SUITE(ConnectionsTest)
#include "ConnectionsTest.moc"
