#include "core/server/http/Connection.h"

#include "core/domain/Text.h"

#include <boost/asio/post.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/http/read.hpp>

namespace redrive::server {

namespace http = boost::beast::http;
using engine::Answer;
using namespace std::chrono_literals;

namespace {

QByteArray bytesOf(boost::beast::string_view text) {
    return {text.data(), qsizetype(text.size())};
}

QByteArray headOf(const Answer& answer, bool keepAlive) {
    QByteArray head;
    head.reserve(256);
    head.append("HTTP/1.1 ").append(QByteArray::number(answer.status)).append(' ');
    head.append(bytesOf(http::obsolete_reason(http::status(answer.status))));
    head.append("\r\nContent-Type: ").append(answer.type);
    head.append("\r\nContent-Length: ").append(QByteArray::number(answer.body.size()));
    if (answer.replayed)
        head.append("\r\nx-served-from-cache: true");
    if (!answer.location.isEmpty())
        head.append("\r\nLocation: ").append(answer.location);
    if (answer.status == 401)
        head.append("\r\nWWW-Authenticate: Basic realm=\"Fineract Platform API\"");
    return head.append(keepAlive ? "\r\nConnection: keep-alive\r\n\r\n" : "\r\nConnection: close\r\n\r\n");
}

ApiError memoryIsFull(const HttpLimits& limits) {
    return ApiError::plain(503, {"error.msg.memory.limit",
                                 Text::tr("The engine holds at most %1 bytes of large requests and answers at once. "
                                          "Try again in a moment.")
                                     .arg(countText(limits.heldBytes))});
}

} // namespace

void Connection::Continuation::operator()(Trouble trouble, size_t) const {
    if (trouble || !self->m_stream.socket().is_open())
        self->giveUp(trouble);
    else
        (*self.*next)();
}

Connection::Connection(HttpServer::Listener& listener, qint64 id, tcp::socket socket, const QByteArray& address)
    : m_listener(listener), m_id(id), m_stream(std::move(socket), listener.tls),
      m_visitor(std::make_shared<engine::Visitor>(engine::Visitor{address})) {}

void Connection::start(bool welcome) {
    const Continuation first = then(welcome ? &Connection::readHeader : &Connection::turnAway);
    if (m_stream.tls())
        m_stream.tls()->async_handshake(Stream::Tls::server, first);
    else
        first({});
}

void Connection::closeIfOverdue(Ticks::time_point now) {
    const Ticks::duration patience = m_phase == Phase::Draining || m_listener.stopping()
                                         ? Ticks::duration(5s)
                                         : Ticks::duration(m_listener.limits.patience);
    if ((m_listener.stopping() && isAwaitingRequest()) || (m_phase != Phase::Working && now - m_since > patience))
        close();
}

void Connection::evict() {
    ++m_listener.traffic->evictions;
    close();
}

bool Connection::isDawdling(Ticks::time_point now) const {
    return m_phase != Phase::Working && now - m_since >= m_listener.limits.grace;
}

void Connection::enter(Phase phase) {
    m_phase = phase;
    m_since = Ticks::now();
}

bool Connection::hold(qint64 bytes) {
    m_listener.heldBytes -= std::exchange(m_heldBytes, 0);
    // The number of connections bounds the small ones, which must get through whatever the large ones do.
    if (bytes <= ReadBytes)
        return true;
    if (!m_listener.makeRoom(bytes))
        return false;
    m_heldBytes = bytes;
    m_listener.heldBytes += bytes;
    return true;
}

void Connection::turnAway() {
    refuse(ApiError::plain(
        503, {"error.msg.too.many.connections",
              Text::tr("The engine serves at most %1 connections at once.").arg(m_listener.limits.connections)}));
}

void Connection::readHeader() {
    m_parser.emplace();
    m_parser->header_limit(m_listener.limits.headerBytes);
    m_parser->body_limit(m_listener.limits.bodyBytes);
    m_method = {};
    enter(Phase::Reading);
    http::async_read_header(m_stream, m_buffer, *m_parser, then(&Connection::inviteBody));
}

void Connection::inviteBody() {
    if (!hold(m_parser->chunked() ? m_listener.limits.bodyBytes : qint64(m_parser->content_length().value_or(0))))
        return refuse(memoryIsFull(m_listener.limits));
    enter(Phase::Reading);
    if (!boost::beast::iequals(m_parser->get()[http::field::expect], "100-continue"))
        return readBody();
    static constexpr std::string_view Invitation = "HTTP/1.1 100 Continue\r\n\r\n";
    asio::async_write(m_stream, asio::buffer(Invitation), then(&Connection::readBody));
}

void Connection::readBody() {
    if (m_parser->is_done())
        return handle();
    // Beast reads no more at a time than the buffer has room for.
    m_buffer.reserve(std::min<size_t>(m_parser->content_length().value_or(ReadBytes), ReadBytes));
    http::async_read(m_stream, m_buffer, *m_parser, then(&Connection::handle));
}

void Connection::handle() {
    const auto& message = m_parser->get();
    HttpRequest request{.method = bytesOf(message.method_string()),
                        .target = bytesOf(message.target()),
                        .authorization = bytesOf(message[http::field::authorization]),
                        .tenant = bytesOf(message["Fineract-Platform-TenantId"]),
                        .correlationId = bytesOf(message["X-Correlation-Id"]),
                        .body = bytesOf(message.body()),
                        .visitor = m_visitor};
    if (const auto key = message.find("Idempotency-Key"); key != message.end())
        request.idempotencyKey = bytesOf(key->value());
    m_keepAlive = message.keep_alive();
    m_method = message.method();
    m_parser.reset();
    enter(Phase::Working);
    // The engine has the body until it answers, even if the connection is evicted meanwhile.
    hold(request.body.size());
    const qint64 bytes = std::exchange(m_heldBytes, 0);
    ++m_listener.unanswered;
    m_listener.handler(std::move(request),
                       [context = m_listener.context, &listener = m_listener, id = m_id, bytes](Answer given) {
                           asio::post(*context, [&listener, id, bytes, given = std::move(given)]() mutable {
                               listener.deliver(id, bytes, std::move(given));
                           });
                       });
}

void Connection::answer(Answer answer) {
    // Only a read can be asked again at no risk.
    if (!hold(answer.body.size()) && m_method == http::verb::get)
        answer = Answer::of(memoryIsFull(m_listener.limits));
    send(std::move(answer));
}

void Connection::refuse(const ApiError& error) {
    m_keepAlive = false;
    m_parser.reset();
    hold(0);
    enter(Phase::Working);
    send(Answer::of(error));
}

void Connection::send(Answer answer) {
    m_listener.traffic->count(answer.status, std::chrono::ceil<std::chrono::microseconds>(Ticks::now() - m_since));
    m_keepAlive = m_keepAlive && !m_listener.stopping();
    m_head = headOf(answer, m_keepAlive);
    m_body = m_method == http::verb::head ? QByteArray{} : std::move(answer.body);
    enter(Phase::Writing);
    const std::array parts{asio::buffer(m_head.constData(), m_head.size()),
                           asio::buffer(m_body.constData(), m_body.size())};
    asio::async_write(m_stream, parts, then(&Connection::finishAnswer));
}

void Connection::finishAnswer() {
    m_body.clear();
    hold(0);
    if (m_listener.stopping())
        return close();
    if (m_keepAlive)
        return readHeader();
    Trouble ignored;
    m_stream.socket().shutdown(tcp::socket::shutdown_send, ignored);
    enter(Phase::Draining);
    drain();
}

/// Closing with bytes unread resets the connection, and a refused sender would never see why.
void Connection::drain() {
    m_buffer.clear();
    m_stream.socket().async_read_some(m_buffer.prepare(ReadBytes), then(&Connection::drain));
}

void Connection::giveUp(Trouble trouble) {
    const HttpLimits& limits = m_listener.limits;
    const bool malformed = trouble.category() == make_error_code(http::error::bad_method).category() &&
                           trouble != http::error::end_of_stream && trouble != http::error::partial_message;
    if (!malformed || !m_stream.socket().is_open())
        close();
    else if (trouble == http::error::body_limit)
        refuse(ApiError::plain(413,
                               {"error.msg.request.body.too.large",
                                Text::tr("The body is over the limit of %1 bytes.").arg(countText(limits.bodyBytes))}));
    else if (trouble == http::error::header_limit || trouble == http::error::buffer_overflow)
        refuse(ApiError::plain(
            431, {"error.msg.request.header.too.large",
                  Text::tr("The header is over the limit of %1 bytes.").arg(countText(limits.headerBytes))}));
    else
        refuse(ApiError::plain(
            400, {"error.msg.request.malformed",
                  Text::tr("This is not an HTTP request: %1.").arg(QString::fromStdString(trouble.message()))}));
}

void Connection::close() {
    Trouble ignored;
    m_stream.socket().close(ignored);
    hold(0);
    m_listener.forget(m_id);
}

} // namespace redrive::server
