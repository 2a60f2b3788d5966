#include "tests/support/engine/Http.h"

#include "core/domain/ApiError.h"

#include <curl/curl.h>

namespace redrive::test {

namespace {

size_t collect(const char* data, size_t size, size_t count, void* bytes) {
    static_cast<QByteArray*>(bytes)->append(data, qsizetype(size) * qsizetype(count));
    return size * count;
}

} // namespace

QString Reply::code() const {
    return ApiError::fromAnswer(status, body).specificCodes().join(',');
}

Caller Caller::atRoot() const {
    Caller caller = *this;
    caller.baseUrl.setPath({});
    return caller;
}

Reply Caller::send(const QByteArray& method, const QString& path, const QByteArray& body, const QString& key) const {
    curl_slist* headers = curl_slist_append(nullptr, "Content-Type: application/json");
    const auto addHeader = [&](const QByteArray& name, const QByteArray& value) {
        if (!value.isEmpty())
            headers = curl_slist_append(headers, (name + ": " + value).constData());
    };
    addHeader("Fineract-Platform-TenantId", tenant);
    addHeader("X-Correlation-Id", correlationId);
    addHeader("Idempotency-Key", key.toUtf8());
    if (!user.isEmpty())
        addHeader("Authorization", "Basic " + (user + ':' + password).toUtf8().toBase64());

    Reply reply;
    QByteArray head;
    CURL* curl = curl_easy_init();
    curl_easy_setopt(curl, CURLOPT_URL, (baseUrl.toString() + path).toUtf8().constData());
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, 120L);
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, method.constData());
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    if (!from.isEmpty())
        curl_easy_setopt(curl, CURLOPT_INTERFACE, from.constData());
    if (!caFile.isEmpty())
        curl_easy_setopt(curl, CURLOPT_CAINFO, qUtf8Printable(caFile));
    if (method != "GET") {
        curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE, long(body.size()));
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body.constData());
    }
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &reply.body);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, &head);
    long status = 0;
    if (curl_easy_perform(curl) == CURLE_OK)
        curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_cleanup(curl);
    curl_slist_free_all(headers);
    reply.status = int(status);
    reply.replayed = head.contains("x-served-from-cache: true");
    return reply;
}

} // namespace redrive::test
