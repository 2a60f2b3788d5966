#pragma once

#include "core/server/http/Listener.h"
#include "core/server/http/Stream.h"

#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>

namespace redrive::server {

/// One client's requests, one at a time.
class Connection : public std::enable_shared_from_this<Connection> {
public:
    Connection(HttpServer::Listener& listener, qint64 id, tcp::socket socket, const QByteArray& address);

    /// One that is not welcome is only told that there are too many.
    void start(bool welcome);
    void answer(engine::Answer answer);
    void closeIfOverdue(Ticks::time_point now);
    void evict();

    [[nodiscard]] const QByteArray& address() const { return m_visitor->address; }
    [[nodiscard]] Ticks::time_point since() const { return m_since; }
    [[nodiscard]] bool holdsMemory() const { return m_heldBytes > 0; }
    /// Closing it now loses no answer.
    [[nodiscard]] bool isAwaitingRequest() const { return m_phase == Phase::Reading || m_phase == Phase::Draining; }
    /// The client has kept the engine waiting for a while.
    [[nodiscard]] bool isDawdling(Ticks::time_point now) const;

private:
    enum class Phase { Reading, Working, Writing, Draining };

    struct Continuation {
        std::shared_ptr<Connection> self;
        void (Connection::*next)();
        void operator()(Trouble trouble, size_t = 0) const;
    };
    Continuation then(void (Connection::*next)()) { return {shared_from_this(), next}; }

    void enter(Phase phase);
    /// Replaces this connection's part of the memory cap. False, and none, if there is no room.
    bool hold(qint64 bytes);
    void turnAway();
    void readHeader();
    void inviteBody();
    void readBody();
    void handle();
    void refuse(const ApiError& error);
    void send(engine::Answer answer);
    void finishAnswer();
    void drain();
    void giveUp(Trouble trouble);
    void close();

    static constexpr qint64 ReadBytes = 64 << 10;

    HttpServer::Listener& m_listener;
    qint64 m_id;
    Stream m_stream;
    std::shared_ptr<engine::Visitor> m_visitor;
    boost::beast::flat_buffer m_buffer{2 * ReadBytes};
    std::optional<boost::beast::http::request_parser<boost::beast::http::string_body>> m_parser;
    Phase m_phase = Phase::Reading;
    Ticks::time_point m_since = Ticks::now();
    qint64 m_heldBytes = 0;
    bool m_keepAlive = true;
    boost::beast::http::verb m_method{};
    QByteArray m_head;
    QByteArray m_body;
};

} // namespace redrive::server
