#pragma once

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl/stream.hpp>

#include <optional>

namespace redrive::server {

/// A socket with or without TLS, under the names by which Asio and Beast know a stream.
class Stream {
public:
    using Socket = boost::asio::ip::tcp::socket;
    using Tls = boost::asio::ssl::stream<Socket&>;
    using executor_type = Socket::executor_type;

    Stream(Socket socket, std::optional<boost::asio::ssl::context>& tls) : m_socket(std::move(socket)) {
        if (tls)
            m_tls.emplace(m_socket, *tls);
    }

    [[nodiscard]] Socket& socket() { return m_socket; }
    [[nodiscard]] std::optional<Tls>& tls() { return m_tls; }

    // NOLINTBEGIN(readability-identifier-naming)
    executor_type get_executor() { return m_socket.get_executor(); }

    template <class Buffers, class Handler> void async_read_some(const Buffers& buffers, Handler&& handler) {
        if (m_tls)
            m_tls->async_read_some(buffers, std::forward<Handler>(handler));
        else
            m_socket.async_read_some(buffers, std::forward<Handler>(handler));
    }

    template <class Buffers, class Handler> void async_write_some(const Buffers& buffers, Handler&& handler) {
        if (m_tls)
            m_tls->async_write_some(buffers, std::forward<Handler>(handler));
        else
            m_socket.async_write_some(buffers, std::forward<Handler>(handler));
    }
    // NOLINTEND(readability-identifier-naming)

private:
    Socket m_socket;
    std::optional<Tls> m_tls;
};

} // namespace redrive::server
