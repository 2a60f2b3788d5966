#include "core/server/HttpServer.h"

#include "core/domain/PrivateFiles.h"
#include "core/domain/Text.h"
#include "core/server/http/Listener.h"

#include <boost/asio/post.hpp>

namespace redrive::server {

namespace {

Result<asio::ssl::context> tlsContextOf(const Endpoint& endpoint) {
    const Result<QByteArray> chain = readFile(endpoint.certificateFile);
    const Result<QByteArray> key = readFile(endpoint.keyFile);
    if (!chain || !key)
        return fail(chain ? key.error() : chain.error());
    asio::ssl::context context(asio::ssl::context::tls_server);
    SSL_CTX_set_min_proto_version(context.native_handle(), TLS1_2_VERSION);
    SSL_CTX_set_cipher_list(context.native_handle(), "ECDHE+AESGCM:ECDHE+CHACHA20");
    // OpenSSL would ask for a key's passphrase on the terminal.
    context.set_password_callback([](size_t, auto) { return std::string(); });
    Trouble trouble;
    context.use_certificate_chain(asio::buffer(chain->constData(), chain->size()), trouble);
    if (trouble)
        return fail(ErrorCode::InvalidInput,
                    Text::tr("%1 is not a usable certificate in PEM: %2.")
                        .arg(endpoint.certificateFile, QString::fromStdString(trouble.message())));
    context.use_private_key(asio::buffer(key->constData(), key->size()), asio::ssl::context::pem, trouble);
    if (trouble || SSL_CTX_check_private_key(context.native_handle()) != 1)
        return fail(ErrorCode::InvalidInput, Text::tr("%1 is not the key of %2, in PEM and without a passphrase.")
                                                 .arg(endpoint.keyFile, endpoint.certificateFile));
    return context;
}

} // namespace

Result<std::unique_ptr<HttpServer>> HttpServer::listen(const Endpoint& endpoint, const HttpLimits& limits,
                                                       Handler handler, std::shared_ptr<Traffic> traffic) {
    Trouble trouble;
    const auto address =
        asio::ip::make_address(endpoint.host == "localhost" ? "127.0.0.1" : endpoint.host.toStdString(), trouble);
    if (trouble)
        return fail(
            ErrorCode::InvalidInput,
            Text::tr("The engine listens on an IP address, such as 127.0.0.1, and %1 is none.").arg(endpoint.host));
    if (!address.is_loopback() && !endpoint.hasTls())
        return fail(ErrorCode::InvalidInput,
                    Text::tr("Plain HTTP is served on loopback only. To listen on %1, give --tls-cert and --tls-key.")
                        .arg(endpoint.host));
    auto listener = std::make_unique<Listener>(limits, std::move(handler), std::move(traffic));
    if (endpoint.hasTls()) {
        Result<asio::ssl::context> tls = tlsContextOf(endpoint);
        if (!tls)
            return fail(tls.error());
        listener->tls = std::move(*tls);
    }
    try {
        listener->acceptor = tcp::acceptor(*listener->context, {address, endpoint.port});
        listener->endpoint = {QString::fromStdString(address.to_string()), listener->acceptor.local_endpoint().port(),
                              endpoint.certificateFile, endpoint.keyFile};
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
