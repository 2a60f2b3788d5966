#pragma once

#include "core/server/HttpServer.h"

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl/context.hpp>
#include <boost/asio/steady_timer.hpp>

#include <thread>
#include <unordered_map>

namespace redrive::server {

namespace asio = boost::asio;
using asio::ip::tcp;
using Ticks = std::chrono::steady_clock;
using Trouble = boost::system::error_code;

class Connection;

/// Accepts connections, and shares out their number and their memory. Everything here belongs to the server's thread.
struct HttpServer::Listener {
    HttpLimits limits;
    Handler handler;
    std::shared_ptr<Traffic> traffic;
    std::optional<asio::ssl::context> tls;
    /// Shared with pending answers, whose threads may still be inside `post` when the server ends.
    std::shared_ptr<asio::io_context> context = std::make_shared<asio::io_context>(1);
    tcp::acceptor acceptor{*context};
    asio::steady_timer sweeper{*context};
    Endpoint endpoint;
    std::unordered_map<qint64, std::shared_ptr<Connection>> connections;
    qint64 accepted = 0;
    /// Of the large bodies and answers.
    qint64 heldBytes = 0;
    /// The requests that the engine has yet to answer, whether or not their connections are still open.
    int unanswered = 0;
    bool accepting = false;
    std::jthread thread;

    [[nodiscard]] bool stopping() const { return !acceptor.is_open(); }
    void accept();
    void sweep();
    void stop();
    void forget(qint64 id);
    void deliver(qint64 id, qint64 bodyBytes, engine::Answer answer);
    [[nodiscard]] bool hasEnded() const { return stopping() && connections.empty() && unanswered == 0; }

    /// Closes one connection for a newcomer's sake. False if none can be spared.
    bool evictFor(const QByteArray& address);
    /// Closes connections that dawdle over a large body or answer, until `bytes` more fit. False if they do not.
    bool makeRoom(qint64 bytes);
};

} // namespace redrive::server
