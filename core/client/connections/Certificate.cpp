#include "core/client/connections/Certificate.h"

#include "core/client/Transfer.h"
#include "core/domain/Text.h"

#include <QSslCertificate>
#include <QSslKey>

namespace redrive::client {

namespace {

QSslCertificate presentedBy(CURL* handle) {
    curl_certinfo* chain = nullptr;
    curl_easy_getinfo(handle, CURLINFO_CERTINFO, &chain);
    for (const curl_slist* line = chain && chain->num_of_certs > 0 ? *chain->certinfo : nullptr; line;
         line = line->next) {
        if (const QByteArray text(line->data); text.startsWith("Cert:"))
            return QSslCertificate(text.mid(text.indexOf(':') + 1));
    }
    return QSslCertificate();
}

} // namespace

QString Certificate::description() const {
    return Text::tr("Issued to: %1\nIssued by: %2\nExpires: %3\nSHA-256 fingerprint: %4")
        .arg(subject, issuer, dateText(expires), fingerprint);
}

Result<Certificate> fetchCertificate(const QUrl& url) {
    const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle(newHandle(url), curl_easy_cleanup);
    curl_easy_setopt(handle.get(), CURLOPT_URL, url.toEncoded().constData());
    curl_easy_setopt(handle.get(), CURLOPT_CONNECT_ONLY, 1L);
    curl_easy_setopt(handle.get(), CURLOPT_CERTINFO, 1L);
    curl_easy_setopt(handle.get(), CURLOPT_SSL_VERIFYPEER, 0L);
    curl_easy_setopt(handle.get(), CURLOPT_SSL_VERIFYHOST, 0L);
    const CURLcode code = curl_easy_perform(handle.get());
    if (code != CURLE_OK)
        return fail(ErrorCode::Unavailable,
                    Text::tr("Cannot reach %1 (%2).").arg(url.authority(), curl_easy_strerror(code)));
    const QSslCertificate presented = presentedBy(handle.get());
    if (presented.isNull())
        return fail(ErrorCode::Untrusted, Text::tr("%1 shows no certificate.").arg(url.authority()));
    const QByteArray keyHash = QCryptographicHash::hash(presented.publicKey().toDer(), QCryptographicHash::Sha256);
    return Certificate{presented.subjectDisplayName(),
                       presented.isSelfSigned() ? Text::tr("itself") : presented.issuerDisplayName(),
                       presented.expiryDate().date(),
                       QString::fromLatin1(presented.digest(QCryptographicHash::Sha256).toHex(':').toUpper()),
                       "sha256//" + QString::fromLatin1(keyHash.toBase64())};
}

} // namespace redrive::client
