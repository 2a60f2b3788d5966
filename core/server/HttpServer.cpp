#include "core/server/HttpServer.h"

#include "core/domain/Text.h"

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>

#include <thread>
#include <unordered_map>

namespace redrive::server {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using engine::Answer;
using namespace std::chrono_literals;
using Ticks = std::chrono::steady_clock;
using Trouble = boost::system::error_code;

class Connection;

/// Everything here belongs to the server's thread.
struct HttpServer::Listener {
    HttpLimits limits;
    Handler handler;
    /// Shared with pending answers, whose threads may still be inside `post` when the server ends.
    std::shared_ptr<asio::io_context> context = std::make_shared<asio::io_context>(1);
    tcp::acceptor acceptor{*context};
    asio::steady_timer sweeper{*context};
    Endpoint endpoint;
    std::unordered_map<qint64, std::shared_ptr<Connection>> connections;
    qint64 accepted = 0;
    bool accepting = false;
    std::jthread thread;

    [[nodiscard]] bool stopping() const { return !acceptor.is_open(); }
    void accept();
    void sweep();
    void stop();
    void forget(qint64 id);
};

namespace {

QByteArray bytesOf(boost::beast::string_view text) {
    return {text.data(), qsizetype(text.size())};
}

QByteArray headOf(const Answer& answer, bool keepAlive) {
    QByteArray head;
    head.reserve(256);
    head.append("HTTP/1.1 ").append(QByteArray::number(answer.status)).append(' ');
    head.append(bytesOf(http::obsolete_reason(http::status(answer.status))));
    head.append("\r\nContent-Type: application/json\r\nContent-Length: ")
        .append(QByteArray::number(answer.body.size()));
    if (answer.replayed)
        head.append("\r\nx-served-from-cache: true");
    if (!answer.location.isEmpty())
        head.append("\r\nLocation: ").append(answer.location);
    if (answer.status == 401)
        head.append("\r\nWWW-Authenticate: Basic realm=\"Fineract Platform API\"");
    return head.append(keepAlive ? "\r\nConnection: keep-alive\r\n\r\n" : "\r\nConnection: close\r\n\r\n");
}

} // namespace

class Connection : public std::enable_shared_from_this<Connection> {
public:
    Connection(HttpServer::Listener& listener, qint64 id, tcp::socket socket)
        : m_listener(listener), m_id(id), m_socket(std::move(socket)) {}

    void readHeader() {
        m_parser.emplace();
        m_parser->header_limit(m_listener.limits.headerBytes);
        m_parser->body_limit(m_listener.limits.bodyBytes);
        enter(Phase::Reading);
        http::async_read_header(m_socket, m_buffer, *m_parser, then(&Connection::inviteBody));
    }

    void send(Answer answer) {
        m_keepAlive = m_keepAlive && !m_listener.stopping();
        m_head = headOf(answer, m_keepAlive);
        m_body = m_headOnly ? QByteArray{} : std::move(answer.body);
        enter(Phase::Writing);
        const std::array parts{asio::buffer(m_head.constData(), m_head.size()),
                               asio::buffer(m_body.constData(), m_body.size())};
        asio::async_write(m_socket, parts, then(&Connection::finishAnswer));
    }

    void refuse(int status, const QString& code, const QString& message) {
        m_keepAlive = false;
        send(Answer::of(ApiError::plain(status, {code, message})));
    }

    void closeIfOverdue(Ticks::time_point now) {
        const bool unanswered = m_phase == Phase::Working || m_phase == Phase::Writing;
        const Ticks::duration patience = m_phase == Phase::Draining || m_listener.stopping()
                                             ? Ticks::duration(5s)
                                             : Ticks::duration(m_listener.limits.patience);
        if ((m_listener.stopping() && !unanswered) || (m_phase != Phase::Working && now - m_since > patience))
            close();
    }

private:
    enum class Phase { Reading, Working, Writing, Draining };

    struct Continuation {
        std::shared_ptr<Connection> self;
        void (Connection::*next)();
        void operator()(Trouble trouble, size_t) const {
            if (trouble || !self->m_socket.is_open())
                self->giveUp(trouble);
            else
                (*self.*next)();
        }
    };
    Continuation then(void (Connection::*next)()) { return {shared_from_this(), next}; }

    void enter(Phase phase) {
        m_phase = phase;
        m_since = Ticks::now();
    }

    void inviteBody() {
        if (!boost::beast::iequals(m_parser->get()[http::field::expect], "100-continue"))
            return readBody();
        static constexpr std::string_view Invitation = "HTTP/1.1 100 Continue\r\n\r\n";
        asio::async_write(m_socket, asio::buffer(Invitation), then(&Connection::readBody));
    }

    void readBody() {
        if (m_parser->is_done())
            return handle();
        enter(Phase::Reading);
        // Beast reads no more at a time than the buffer has room for.
        m_buffer.reserve(std::min<size_t>(m_parser->content_length().value_or(ReadBytes), ReadBytes));
        http::async_read(m_socket, m_buffer, *m_parser, then(&Connection::handle));
    }

    void handle() {
        const auto& message = m_parser->get();
        HttpRequest request{.method = bytesOf(message.method_string()),
                            .target = bytesOf(message.target()),
                            .authorization = bytesOf(message[http::field::authorization]),
                            .tenant = bytesOf(message["Fineract-Platform-TenantId"]),
                            .correlationId = bytesOf(message["X-Correlation-Id"]),
                            .body = bytesOf(message.body())};
        if (const auto key = message.find("Idempotency-Key"); key != message.end())
            request.idempotencyKey = bytesOf(key->value());
        m_keepAlive = message.keep_alive();
        m_headOnly = message.method() == http::verb::head;
        m_parser.reset();
        enter(Phase::Working);
        // A working connection is never closed, so the listener still holds it when the answer comes.
        m_listener.handler(std::move(request), [context = m_listener.context, this](Answer answer) {
            asio::post(*context, [this, answer = std::move(answer)]() mutable { send(std::move(answer)); });
        });
    }

    void finishAnswer() {
        m_body.clear();
        if (m_listener.stopping())
            return close();
        if (m_keepAlive)
            return readHeader();
        Trouble ignored;
        m_socket.shutdown(tcp::socket::shutdown_send, ignored);
        enter(Phase::Draining);
        drain();
    }

    /// Closing with bytes unread resets the connection, and a refused sender would never see why.
    void drain() {
        m_buffer.clear();
        m_socket.async_read_some(m_buffer.prepare(ReadBytes), then(&Connection::drain));
    }

    void giveUp(Trouble trouble) {
        const HttpLimits& limits = m_listener.limits;
        const bool malformed = trouble.category() == make_error_code(http::error::bad_method).category() &&
                               trouble != http::error::end_of_stream && trouble != http::error::partial_message;
        if (!malformed || !m_socket.is_open())
            close();
        else if (trouble == http::error::body_limit)
            refuse(413, "error.msg.request.body.too.large",
                   Text::tr("The body is over the limit of %1 bytes.").arg(countText(limits.bodyBytes)));
        else if (trouble == http::error::header_limit || trouble == http::error::buffer_overflow)
            refuse(431, "error.msg.request.header.too.large",
                   Text::tr("The header is over the limit of %1 bytes.").arg(countText(limits.headerBytes)));
        else
            refuse(400, "error.msg.request.malformed",
                   Text::tr("This is not an HTTP request: %1.").arg(QString::fromStdString(trouble.message())));
    }

    void close() {
        Trouble ignored;
        m_socket.close(ignored);
        m_listener.forget(m_id);
    }

    static constexpr size_t ReadBytes = 64 << 10;

    HttpServer::Listener& m_listener;
    qint64 m_id;
    tcp::socket m_socket;
    boost::beast::flat_buffer m_buffer{2 * ReadBytes};
    std::optional<http::request_parser<http::string_body>> m_parser;
    Phase m_phase = Phase::Reading;
    Ticks::time_point m_since;
    bool m_keepAlive = true;
    bool m_headOnly = false;
    QByteArray m_head;
    QByteArray m_body;
};

void HttpServer::Listener::accept() {
    accepting = true;
    acceptor.async_accept([this](Trouble trouble, tcp::socket socket) {
        // After a failure, such as running out of descriptors, the next sweep tries again.
        accepting = false;
        if (trouble || stopping())
            return;
        socket.set_option(tcp::no_delay(true), trouble);
        const auto connection = std::make_shared<Connection>(*this, ++accepted, std::move(socket));
        connections.emplace(accepted, connection);
        if (connections.size() <= limits.connections)
            connection->readHeader();
        else
            connection->refuse(503, "error.msg.too.many.connections",
                               Text::tr("The engine serves at most %1 connections at once.").arg(limits.connections));
        accept();
    });
}

void HttpServer::Listener::sweep() {
    for (const auto& [id, connection] : std::unordered_map(connections))
        connection->closeIfOverdue(Ticks::now());
    if (stopping() && connections.empty())
        return;
    if (!stopping() && !accepting)
        accept();
    sweeper.expires_after(std::min<Ticks::duration>(1s, limits.patience));
    sweeper.async_wait([this](Trouble) { sweep(); });
}

void HttpServer::Listener::stop() {
    Trouble ignored;
    acceptor.close(ignored);
    sweeper.cancel();
}

void HttpServer::Listener::forget(qint64 id) {
    connections.erase(id);
    if (stopping() && connections.empty())
        sweeper.cancel();
}

Result<std::unique_ptr<HttpServer>> HttpServer::listen(const Endpoint& endpoint, const HttpLimits& limits,
                                                       Handler handler) {
    Trouble trouble;
    const auto address =
        asio::ip::make_address(endpoint.host == "localhost" ? "127.0.0.1" : endpoint.host.toStdString(), trouble);
    if (trouble || !address.is_loopback())
        return fail(
            ErrorCode::InvalidInput,
            Text::tr("Plain HTTP is served on loopback only, such as 127.0.0.1, and not on %1.").arg(endpoint.host));
    auto listener = std::make_unique<Listener>(limits, std::move(handler));
    try {
        listener->acceptor = tcp::acceptor(*listener->context, {address, endpoint.port});
        listener->endpoint = {QString::fromStdString(address.to_string()), listener->acceptor.local_endpoint().port()};
    } catch (const boost::system::system_error& error) {
        return fail(ErrorCode::InvalidInput, Text::tr("Cannot listen on %1:%2: %3.")
                                                 .arg(endpoint.host, QString::number(endpoint.port),
                                                      QString::fromStdString(error.code().message())));
    }
    listener->sweep();
    listener->thread = std::jthread([context = listener->context] { context->run(); });
    return std::unique_ptr<HttpServer>(new HttpServer(std::move(listener)));
}

HttpServer::HttpServer(std::unique_ptr<Listener> listener) : m_listener(std::move(listener)) {}

HttpServer::~HttpServer() {
    asio::post(*m_listener->context, [this] { m_listener->stop(); });
    m_listener->thread.join();
}

Endpoint HttpServer::endpoint() const {
    return m_listener->endpoint;
}

} // namespace redrive::server
