#include "core/engine/flows/http/Line.h"

#include "core/domain/Text.h"

#include <QFile>
#include <QUrl>

namespace redrive::engine::flows {

Line::Line(CURLM* multi, const HttpTarget& target) : m_multi(multi), m_target(target) {
    curl_easy_setopt(m_handle, CURLOPT_PRIVATE, this);
    curl_easy_setopt(m_handle, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(m_handle, CURLOPT_CONNECT_ONLY, 1L);
    curl_easy_setopt(m_handle, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(m_handle, CURLOPT_HTTP_VERSION, long(CURL_HTTP_VERSION_1_1));
    curl_easy_setopt(m_handle, CURLOPT_HTTPPROXYTUNNEL, 1L);
    curl_easy_setopt(m_handle, CURLOPT_TCP_KEEPALIVE, 1L);
    if (target.direct)
        curl_easy_setopt(m_handle, CURLOPT_PROXY, "");
    if (!target.pinnedKey.isEmpty()) {
        curl_easy_setopt(m_handle, CURLOPT_PINNEDPUBLICKEY, target.pinnedKey.constData());
        curl_easy_setopt(m_handle, CURLOPT_SSL_VERIFYPEER, 0L);
        curl_easy_setopt(m_handle, CURLOPT_SSL_VERIFYHOST, 0L);
    }
    if (!target.caFile.isEmpty())
        curl_easy_setopt(m_handle, CURLOPT_CAINFO, QFile::encodeName(target.caFile).constData());
}

Line::~Line() {
    close();
    curl_easy_cleanup(m_handle);
}

std::optional<curl_waitfd> Line::interest() const {
    if (m_state != State::Open)
        return std::nullopt;
    // An idle one is watched too, so that a call never starts on a connection that is known to be closed.
    return curl_waitfd{m_socket, short(CURL_WAIT_POLLIN | (m_sent < m_request.size() ? CURL_WAIT_POLLOUT : 0)), 0};
}

void Line::start(HttpCaller::Order order, SteadyTime now) {
    // A firewall may have dropped a connection that was idle for long, and says nothing of it.
    constexpr auto LongestIdle = std::chrono::minutes(2);
    const bool stale = now - (m_deadline - m_target.timeout) > LongestIdle;
    m_order = std::move(order);
    m_deadline = now + m_target.timeout;
    m_left = false;
    m_sentTwice = false;
    const QByteArray& whole = m_order.call.url;
    const QByteArrayView url(whole.begin(), std::ranges::find(whole, '#'));
    const char* path = std::find_if(url.begin() + url.indexOf("//") + 2, url.end(),
                                    [](char each) { return each == '/' || each == '?'; });
    if (const QByteArrayView origin(url.begin(), path); origin != m_origin || stale) {
        close();
        m_origin = origin.toByteArray();
        m_host =
            QUrl(QString::fromUtf8(m_origin)).adjusted(QUrl::RemoveUserInfo).authority(QUrl::FullyEncoded).toLatin1();
    }
    writeRequest({path, url.end()});
    m_reused = m_state == State::Open;
    if (m_reused)
        send();
    else
        connect();
}

void Line::writeRequest(QByteArrayView path) {
    const HttpCall& call = m_order.call;
    m_request.reserve(path.size() + call.body.size() + 400);
    m_request.append(m_target.method).append(path.startsWith('/') ? " " : " /");
    for (const char* next = path.begin(); next != path.end();) {
        const char* odd =
            std::find_if(next, path.end(), [](char each) { return uchar(each) <= ' ' || uchar(each) >= 0x7f; });
        m_request.append(next, odd - next);
        next = odd;
        if (next != path.end())
            m_request += QByteArray(1, *next++).toPercentEncoding();
    }
    m_request.append(" HTTP/1.1\r\nHost: ").append(m_host).append("\r\n");
    for (const QByteArray& header : call.headers)
        m_request.append(header).append("\r\n");
    if (m_target.method == "GET")
        m_request.append("\r\n");
    else
        m_request.append("Content-Length: ")
            .append(QByteArray::number(call.body.size()))
            .append("\r\n\r\n")
            .append(call.body);
    m_sent = 0;
    m_answer.begin();
}

void Line::connect() {
    curl_easy_setopt(m_handle, CURLOPT_URL, m_origin.constData());
    curl_multi_add_handle(m_multi, m_handle);
    m_state = State::Connecting;
}

void Line::connected(CURLcode code) {
    if (code == CURLE_OK)
        code = curl_easy_getinfo(m_handle, CURLINFO_ACTIVESOCKET, &m_socket);
    if (code != CURLE_OK)
        return broke(QString::fromUtf8(curl_easy_strerror(code)));
    m_state = State::Open;
    send();
}

void Line::close() {
    if (std::exchange(m_state, State::Closed) != State::Closed)
        curl_multi_remove_handle(m_multi, m_handle);
}

void Line::proceed() {
    receive();
    if (m_state == State::Open)
        send();
}

void Line::send() {
    while (m_sent < m_request.size()) {
        size_t count = 0;
        m_left = true;
        const CURLcode code =
            curl_easy_send(m_handle, m_request.constData() + m_sent, m_request.size() - m_sent, &count);
        if (code == CURLE_AGAIN)
            return;
        if (code != CURLE_OK)
            return broke(QString::fromUtf8(curl_easy_strerror(code)));
        m_sent += qsizetype(count);
    }
}

void Line::receive() {
    // An endless answer must not keep the other lines, or its own deadline, waiting. Each read takes a whole TLS
    // record, so whatever is left still shows on the socket.
    constexpr int MostReads = 64;
    std::array<char, 16 << 10> bytes; // Left unfilled: only what is received is read.
    for (int reads = 0; reads < MostReads; ++reads) {
        size_t count = 0;
        const CURLcode code = curl_easy_recv(m_handle, bytes.data(), bytes.size(), &count);
        if (code == CURLE_AGAIN)
            return;
        if (isIdle())
            return close();
        if (code != CURLE_OK)
            return broke(QString::fromUtf8(curl_easy_strerror(code)));
        const AnswerParser::State state = m_answer.read({bytes.data(), qsizetype(count)});
        if (state == AnswerParser::State::Broken)
            return broke(count == 0 ? Text::tr("The target closed it") : Text::tr("The answer is not HTTP"));
        if (state == AnswerParser::State::Complete) {
            if (!m_answer.allowsReuse() || m_sent < m_request.size())
                close();
            return finish(m_answer.take());
        }
    }
}

void Line::broke(const QString& problem) {
    close();
    // A target may close a kept connection just as a call leaves on it. The call goes once more, under its key.
    if (std::exchange(m_reused, false) && !m_answer.hasBegun()) {
        m_sent = 0;
        m_sentTwice = true;
        return connect();
    }
    finish({.delivery = m_left ? CallResult::Delivery::Lost : CallResult::Delivery::NotSent, .problem = problem});
}

void Line::timeOut() {
    close();
    finish({.delivery = m_left ? CallResult::Delivery::TimedOut : CallResult::Delivery::NotSent,
            .problem = QString::fromUtf8(curl_easy_strerror(CURLE_OPERATION_TIMEDOUT))});
}

void Line::finish(CallResult result) {
    m_request.clear();
    result.sentTwice = m_sentTwice;
    std::exchange(m_order, {}).finish(std::move(result));
}

} // namespace redrive::engine::flows
