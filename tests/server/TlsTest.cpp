#include "app/setup/EmbeddedEngine.h"
#include "core/domain/JsonWriter.h"
#include "core/domain/PrivateFiles.h"
#include "tests/support/desk/Redrivectl.h"
#include "tests/support/engine/BothStores.h"
#include "tests/support/engine/EngineProcess.h"

#include <QTcpSocket>

namespace redrive::test {

class TlsTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

    /// Writes NAME.pem and NAME.key, signed by `signer` if there is one.
    void issue(const QString& name, const QString& signer, bool isAuthority) {
        QStringList arguments = QProcess::splitCommand(u"req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes");
        arguments << "-subj" << "/CN=" + name << "-keyout" << name + ".key" << "-out" << name + ".pem";
        if (!signer.isEmpty())
            arguments << "-CA" << signer + ".pem" << "-CAkey" << signer + ".key";
        if (!isAuthority)
            arguments << "-addext" << "subjectAltName=IP:127.0.0.1" << "-addext" << "basicConstraints=CA:FALSE";
        QProcess openssl;
        openssl.setWorkingDirectory(m_folder.path());
        openssl.start("openssl", arguments);
        QVERIFY2(openssl.waitForFinished() && openssl.exitCode() == 0, openssl.readAllStandardError());
    }

    [[nodiscard]] QStringList tlsOptions(const QString& certificate = "chain.pem",
                                         const QString& key = "engine.key") const {
        return {"--tls-cert", m_folder.filePath(certificate), "--tls-key", m_folder.filePath(key)};
    }

private slots:
    void initTestCase() {
        issue("bank", {}, true);
        issue("branch", "bank", true);
        issue("engine", "branch", false);
        must(writePrivateFile(m_folder.filePath("chain.pem"), must(readFile(m_folder.filePath("engine.pem"))) +
                                                                  must(readFile(m_folder.filePath("branch.pem")))));
    }

    void theConsoleTrustsTheBanksOwnAuthorityAndNoOtherWay() {
        EngineProcess serve;
        serve.start(tlsOptions());
        const QUrl url = serve.admin().baseUrl;
        QCOMPARE(url.scheme(), "https");
        // A handshake that never goes on must hold up nobody.
        QTcpSocket silent;
        silent.connectToHost("127.0.0.1", url.port());
        QVERIFY(silent.waitForConnected());

        const Redrivectl console(url, "admin");
        QVERIFY_CONTAINS(console.run({"status"}).errors, "not trusted");
        QCOMPARE(console.run({"status", "--ca-file", m_folder.filePath("bank.pem")}).status, 0);

        Caller caller{.baseUrl = url, .caFile = m_folder.filePath("bank.pem")};
        const QByteArray large = JsonObject().add("big", QString(1 << 20, 'x')).text();
        QCOMPARE(caller.send("POST", "/clients", large).status, 400);
        QCOMPARE(caller.send("GET", "/audits/1").json()["commandAsJson"].bytes(), large);
        QCOMPARE(caller.send("POST", "/clients", QByteArray(5 << 20, ' ')).status, 413);
        caller.baseUrl.setScheme("http");
        QCOMPARE(caller.send("GET", "/clients").status, 0);

        const auto owner = must(EmbeddedEngine::start(serve.dataFolder()));
        QCOMPARE((Caller{owner->baseUrl(), owner->user(), owner->password()}.send("GET", "/audits/1").status), 200);
        QCOMPARE(serve.terminate(), 0);
    }

    void mistakesAreNamed() {
        const EngineProcess store;
        const std::vector<std::pair<QStringList, QString>> cases{
            {tlsOptions().first(2), "needs both"},
            {tlsOptions("none.pem"), "Cannot read"},
            {tlsOptions("engine.key"), "not a usable certificate"},
            {tlsOptions("chain.pem", "bank.key"), "is not the key of"},
        };
        for (const auto& [options, reason] : cases) {
            const EngineProcess::Finished finished =
                store.runVerb(QStringList{"serve", "--listen", "127.0.0.1:0"} + options);
            QVERIFY_CONTAINS(finished.errors, reason);
            QCOMPARE(finished.exit, 2);
        }
    }
};

REDRIVE_SUITE(TlsTest)

} // namespace redrive::test

#include "TlsTest.moc"
