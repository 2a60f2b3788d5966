#pragma once

#include "core/engine/flows/HttpCaller.h"
#include "core/engine/flows/http/AnswerParser.h"

#include <curl/curl.h>

namespace redrive::engine::flows {

/// One connection's worth of calls to a target, one after the other. libcurl makes the connection, with its name
/// look-up, proxy and TLS, and carries its bytes. A whole libcurl transfer for each call costs twice as much.
class Line {
public:
    using SteadyTime = std::chrono::steady_clock::time_point;

    Line(CURLM* multi, const HttpTarget& target);
    ~Line();
    Q_DISABLE_COPY_MOVE(Line)

    [[nodiscard]] bool isIdle() const { return !m_order.finish; }
    [[nodiscard]] bool isConnecting() const { return m_state == State::Connecting; }
    /// What to wait for on an open connection.
    [[nodiscard]] std::optional<curl_waitfd> interest() const;
    [[nodiscard]] SteadyTime deadline() const { return isIdle() ? SteadyTime::max() : m_deadline; }

    void start(HttpCaller::Order order, SteadyTime now);
    void connected(CURLcode code);
    /// Goes on after its socket has shown what `interest` asked for.
    void proceed();
    void timeOut();

private:
    enum class State { Closed, Connecting, Open };

    void connect();
    void close();
    void writeRequest(QByteArrayView path);
    void send();
    void receive();
    void broke(const QString& problem);
    void finish(CallResult result);

    CURLM* m_multi;
    const HttpTarget& m_target;
    CURL* m_handle = curl_easy_init();
    State m_state = State::Closed;
    curl_socket_t m_socket = CURL_SOCKET_BAD;
    /// "https://host:port", and its Host header.
    QByteArray m_origin;
    QByteArray m_host;

    HttpCaller::Order m_order;
    SteadyTime m_deadline;
    QByteArray m_request;
    qsizetype m_sent = 0;
    AnswerParser m_answer;
    /// Whether any of this call may have reached the target.
    bool m_left = false;
    bool m_reused = false;
    bool m_sentTwice = false;
};

} // namespace redrive::engine::flows
