#pragma once

#include "core/client/Api.h"

#include <curl/curl.h>

namespace redrive::client {

/// The caller cleans it up.
[[nodiscard]] CURL* newHandle(const QUrl& server);

/// One libcurl handle, set up for a server and reused from request to request.
class Transfer {
public:
    explicit Transfer(const Api& api);
    ~Transfer();
    Q_DISABLE_COPY_MOVE(Transfer)

    [[nodiscard]] CURL* handle() const { return m_handle; }
    /// Until `finish`, the handle is ready to be performed.
    void begin(const Request& request);
    [[nodiscard]] Answer finish(CURLcode code);

private:
    static size_t receive(char* data, size_t size, size_t count, void* self);
    static int aboutToSend(void* self, char*, char*, int, int);
    static int checkAborted(void* self, curl_off_t, curl_off_t, curl_off_t, curl_off_t);
    [[nodiscard]] QByteArray header(const char* name) const;

    const Api& m_api;
    CURL* m_handle;
    QByteArray m_base;
    QByteArrayList m_commonHeaders;
    curl_slist* m_headers = nullptr;
    QByteArray m_sent;
    QByteArray m_received;
    bool m_mayHaveLeft = false;
    std::array<char, CURL_ERROR_SIZE> m_errorText{};
};

} // namespace redrive::client
