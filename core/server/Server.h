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

    [[nodiscard]] QUrl baseUrl() const;
    [[nodiscard]] engine::Engine& engine() const { return *m_engine; }

private:
    explicit Server(std::unique_ptr<engine::Engine> engine);
    void admit(HttpRequest http, engine::Respond respond);
    void dispatch(Request request, engine::Respond respond);

    // HTTP stops first, once its requests are answered; the engine's threads then finish with the routes.
    Routes m_routes;
    std::unique_ptr<engine::Engine> m_engine;
    std::unique_ptr<HttpServer> m_http;
};

} // namespace redrive::server
