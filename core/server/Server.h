#pragma once

#include "core/engine/Engine.h"
#include "core/server/HttpServer.h"
#include "core/server/Routes.h"

namespace redrive::server {

/// An engine behind its REST API. Each request passes the tenant check, the sign-in and its route's role.
class Server {
public:
    [[nodiscard]] static Result<std::unique_ptr<Server>> start(std::unique_ptr<engine::Engine> engine,
                                                               const Endpoint& endpoint, const HttpLimits& limits = {});

    /// Callers who wait for a transaction are answered first.
    ~Server() { m_engine->monitor().watchers()->close(); }
    Q_DISABLE_COPY_MOVE(Server)

    [[nodiscard]] QUrl baseUrl() const { return urlOf(*m_http); }
    /// Plain HTTP on loopback, for the owner's other processes, which a certificate does not name.
    [[nodiscard]] QUrl localUrl() const { return urlOf(m_local ? *m_local : *m_http); }
    [[nodiscard]] engine::Engine& engine() const { return *m_engine; }

private:
    explicit Server(std::unique_ptr<engine::Engine> engine);
    using Stage = void (Server::*)(Request, engine::Respond);

    [[nodiscard]] static QUrl urlOf(const HttpServer& http);
    void signIn(HttpRequest http, Request request, Stage next, engine::Respond respond);
    void admit(HttpRequest http, engine::Respond respond);
    void dispatch(Request request, engine::Respond respond);
    void reportMetrics(Request request, engine::Respond respond);

    // HTTP stops first, once its requests are answered; the engine's threads then finish with the routes.
    Routes m_routes;
    std::shared_ptr<Traffic> m_traffic = std::make_shared<Traffic>();
    std::unique_ptr<engine::Engine> m_engine;
    std::unique_ptr<HttpServer> m_http;
    std::unique_ptr<HttpServer> m_local;
};

} // namespace redrive::server
