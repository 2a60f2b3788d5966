#pragma once

#include <QProcess>
#include <QTemporaryDir>
#include <QUrl>

namespace redrive::test {

/// OpenSSL's own test server on loopback, with a new self-signed certificate. It answers any GET with 200.
class TlsServer {
public:
    TlsServer();
    ~TlsServer();
    Q_DISABLE_COPY_MOVE(TlsServer)

    [[nodiscard]] QUrl url() const { return m_url; }
    [[nodiscard]] QString certificateFile() const { return m_folder.filePath("certificate.pem"); }
    [[nodiscard]] QString keyFile() const { return m_folder.filePath("key.pem"); }
    [[nodiscard]] QString fingerprint() const;
    /// "sha256//…"
    [[nodiscard]] QByteArray pinnedKey() const;

private:
    QTemporaryDir m_folder;
    QProcess m_server;
    QUrl m_url;
};

} // namespace redrive::test
