#include "tests/support/fineract/TlsServer.h"

#include "tests/support/core/Suite.h"

#include <QCryptographicHash>

namespace redrive::test {

namespace {

QString runOpenssl(const QStringList& arguments) {
    QProcess openssl;
    openssl.start("openssl", arguments);
    if (!openssl.waitForFinished() || openssl.exitCode() != 0)
        must<void>(fail(ErrorCode::Unavailable, "openssl failed: " + openssl.readAllStandardError()));
    return QString::fromUtf8(openssl.readAllStandardOutput());
}

} // namespace

TlsServer::TlsServer() {
    const QString key = keyFile();
    runOpenssl({"req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-subj", "/CN=test",
                "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificateFile()});
    m_server.start("openssl", {"s_server", "-www", "-accept", "127.0.0.1:0", "-key", key, "-cert", certificateFile()});
    while (m_url.isEmpty() && (m_server.canReadLine() || m_server.waitForReadyRead())) {
        if (const QString line = QString::fromUtf8(m_server.readLine()).trimmed(); line.startsWith("ACCEPT "))
            m_url = "https://" + line.section(' ', 1) + "/api";
    }
}

TlsServer::~TlsServer() {
    m_server.kill();
    m_server.waitForFinished();
}

QByteArray TlsServer::pinnedKey() const {
    const QString pem = runOpenssl({"x509", "-noout", "-pubkey", "-in", certificateFile()});
    const QByteArray key = QByteArray::fromBase64(pem.section("-----", 2, 2).toLatin1());
    return "sha256//" + QCryptographicHash::hash(key, QCryptographicHash::Sha256).toBase64();
}

QString TlsServer::fingerprint() const {
    return runOpenssl({"x509", "-noout", "-fingerprint", "-sha256", "-in", certificateFile()})
        .section('=', 1)
        .trimmed();
}

} // namespace redrive::test
