#include "core/client/Transfer.h"

#include "core/domain/Text.h"

#include <QFile>

namespace redrive::client {

namespace {

constexpr qsizetype MaxAnswerBytes = 512 << 20;

} // namespace

CURL* newHandle(const QUrl& server) {
    static const CURLcode initialised = curl_global_init(CURL_GLOBAL_DEFAULT);
    Q_UNUSED(initialised)
    CURL* handle = curl_easy_init();
    curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(handle, CURLOPT_CONNECTTIMEOUT, 10L);
    // A proxy from the environment would read the password of a plain request.
    if (server.scheme() == "http" || isLoopback(server))
        curl_easy_setopt(handle, CURLOPT_PROXY, "");
    return handle;
}

Transfer::Transfer(const Api& api) : m_api(api), m_handle(newHandle(api.connection().url)) {
    const Connection& connection = api.connection();
    const Secrets& secrets = api.secrets();
    m_base = connection.url.toEncoded(QUrl::StripTrailingSlash);
    const QByteArray authorization =
        connection.signIn == SignInKind::BearerToken
            ? "Bearer " + secrets.password.toUtf8()
            : "Basic " + QString(connection.user + ':' + secrets.password).toUtf8().toBase64();
    m_commonHeaders = {"Authorization: " + authorization, "Fineract-Platform-TenantId: " + connection.tenant.toUtf8(),
                       "Content-Type: application/json", "Accept: application/json", "Expect:"};
    if (!secrets.twoFactorToken.isEmpty())
        m_commonHeaders << "Fineract-Platform-TFA-Token: " + secrets.twoFactorToken.toUtf8();

    curl_easy_setopt(m_handle, CURLOPT_USERAGENT, "Redrive/" REDRIVE_VERSION);
    curl_easy_setopt(m_handle, CURLOPT_HTTP_VERSION, long(CURL_HTTP_VERSION_1_1));
    curl_easy_setopt(m_handle, CURLOPT_ACCEPT_ENCODING, "");
    curl_easy_setopt(m_handle, CURLOPT_ERRORBUFFER, m_errorText.data());
    curl_easy_setopt(m_handle, CURLOPT_WRITEFUNCTION, &Transfer::receive);
    curl_easy_setopt(m_handle, CURLOPT_WRITEDATA, this);
    curl_easy_setopt(m_handle, CURLOPT_PREREQFUNCTION, &Transfer::aboutToSend);
    curl_easy_setopt(m_handle, CURLOPT_PREREQDATA, this);
    curl_easy_setopt(m_handle, CURLOPT_XFERINFOFUNCTION, &Transfer::checkAborted);
    curl_easy_setopt(m_handle, CURLOPT_XFERINFODATA, this);
    curl_easy_setopt(m_handle, CURLOPT_NOPROGRESS, 0L);
    if (!connection.caFile.isEmpty()) {
        curl_easy_setopt(m_handle, CURLOPT_CAINFO, QFile::encodeName(connection.caFile).constData());
        curl_easy_setopt(m_handle, CURLOPT_CAPATH, nullptr);
    }
    if (!connection.pinnedKey.isEmpty()) {
        // The pinned key is checked in place of the signer and the name.
        curl_easy_setopt(m_handle, CURLOPT_PINNEDPUBLICKEY, connection.pinnedKey.toUtf8().constData());
        curl_easy_setopt(m_handle, CURLOPT_SSL_VERIFYPEER, 0L);
        curl_easy_setopt(m_handle, CURLOPT_SSL_VERIFYHOST, 0L);
    }
}

Transfer::~Transfer() {
    curl_easy_cleanup(m_handle);
    curl_slist_free_all(m_headers);
}

void Transfer::begin(const Request& request) {
    curl_slist_free_all(std::exchange(m_headers, nullptr));
    for (const QByteArray& line : std::as_const(m_commonHeaders))
        m_headers = curl_slist_append(m_headers, line.constData());
    if (!request.key.isEmpty())
        m_headers = curl_slist_append(m_headers, QString(m_api.connection().keyHeader + ": " + request.key).toUtf8());
    m_sent = request.body;
    m_mayHaveLeft = false;
    m_errorText.front() = '\0';

    // With no address libcurl sends nothing, which is right for a request that would reach elsewhere.
    const bool safe = request.path.startsWith('/') && isHeaderValue(request.key);
    curl_easy_setopt(m_handle, CURLOPT_URL, safe ? QByteArray(m_base + request.path.toUtf8()).constData() : nullptr);
    curl_easy_setopt(m_handle, CURLOPT_HTTPHEADER, m_headers);
    curl_easy_setopt(m_handle, CURLOPT_CUSTOMREQUEST, request.method.constData());
    curl_easy_setopt(m_handle, CURLOPT_TIMEOUT_MS, long(request.timeout.count()));
    // libcurl sends a request again when a reused connection dies, and never on a fresh one.
    curl_easy_setopt(m_handle, CURLOPT_FRESH_CONNECT, long(!request.repeatable));
    curl_easy_setopt(m_handle, CURLOPT_FORBID_REUSE, long(!request.repeatable));
    if (request.method == "GET") {
        curl_easy_setopt(m_handle, CURLOPT_HTTPGET, 1L);
    } else {
        curl_easy_setopt(m_handle, CURLOPT_POSTFIELDSIZE_LARGE, curl_off_t(m_sent.size()));
        curl_easy_setopt(m_handle, CURLOPT_POSTFIELDS, m_sent.constData());
    }
}

Answer Transfer::finish(CURLcode code) {
    Answer answer{.body = std::exchange(m_received, {})};
    m_sent.clear();
    if (code != CURLE_OK) {
        const QString server = m_api.connection().url.authority();
        const QString reason = QString::fromUtf8(m_errorText.front() ? m_errorText.data() : curl_easy_strerror(code));
        answer.delivery = m_mayHaveLeft ? Answer::Delivery::NoAnswer : Answer::Delivery::NotSent;
        if (code == CURLE_SSL_PINNEDPUBKEYNOTMATCH)
            answer.problem = {ErrorCode::Untrusted,
                              Text::tr("%1 shows another certificate than the one that you trusted.").arg(server)};
        else if (code == CURLE_PEER_FAILED_VERIFICATION)
            answer.problem = {ErrorCode::Untrusted,
                              Text::tr("The certificate of %1 is not trusted (%2).").arg(server, reason)};
        else
            answer.problem = {ErrorCode::Unavailable,
                              (m_mayHaveLeft ? Text::tr("%1 did not answer (%2).") : Text::tr("Cannot reach %1 (%2)."))
                                  .arg(server, reason)};
        return answer;
    }
    long status = 0;
    curl_easy_getinfo(m_handle, CURLINFO_RESPONSE_CODE, &status);
    answer.delivery = Answer::Delivery::Answered;
    answer.status = int(status);
    answer.replayed = header("x-served-from-cache") == "true";
    if (const time_t seconds = curl_getdate(header("Date").constData(), nullptr); seconds > 0)
        answer.serverTime = instantOf(seconds * 1000);
    return answer;
}

QByteArray Transfer::header(const char* name) const {
    curl_header* found = nullptr;
    return curl_easy_header(m_handle, name, 0, CURLH_HEADER, -1, &found) == CURLHE_OK ? found->value : "";
}

size_t Transfer::receive(char* data, size_t size, size_t count, void* self) {
    QByteArray& received = static_cast<Transfer*>(self)->m_received;
    return received.append(data, qsizetype(size) * qsizetype(count)).size() > MaxAnswerBytes ? 0 : size * count;
}

int Transfer::aboutToSend(void* self, char*, char*, int, int) {
    auto* transfer = static_cast<Transfer*>(self);
    if (transfer->m_api.m_aborted)
        return CURL_PREREQFUNC_ABORT;
    transfer->m_mayHaveLeft = true;
    return CURL_PREREQFUNC_OK;
}

int Transfer::checkAborted(void* self, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
    return static_cast<Transfer*>(self)->m_api.m_aborted ? 1 : 0;
}

} // namespace redrive::client
