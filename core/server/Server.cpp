#include "core/server/Server.h"

#include "core/domain/Text.h"
#include "core/server/Metrics.h"

namespace redrive::server {

namespace {

constexpr auto TenantName = "default";
/// Nothing larger is parsed for someone who has not signed in.
constexpr qsizetype LongestSignIn = 16 << 10;

Outcome<> checkTenant(const HttpRequest& http, const Request& request) {
    const QString tenant = http.tenant.isEmpty() ? request.query.value("tenantIdentifier") : http.tenant;
    if (tenant == QLatin1StringView(TenantName))
        return {};
    return engine::refuse(ApiError::plain(
        400, {"error.msg.invalid.tenant.identifier",
              tenant.isEmpty() ? Text::tr("Send the header Fineract-Platform-TenantId: default.")
                               : Text::tr("There is no tenant %1; this engine's is \"default\".").arg(tenant.left(100)),
              "Fineract-Platform-TenantId"}));
}

Outcome<engine::Credentials> credentialsOf(const HttpRequest& http, const Request& request) {
    const bool inBody =
        request.method == "POST" && request.segments.size() == 1 && request.segments[0] == u"authentication";
    if (inBody && http.body.size() > LongestSignIn)
        return engine::refuse(
            ApiError::plain(413, {"error.msg.request.body.too.large",
                                  Text::tr("A sign-in holds at most %1 bytes.").arg(countText(LongestSignIn))}));
    if (inBody)
        return engine::parseBody(http.body, Json::Kind::Object).transform([](const Json& body) {
            return engine::Credentials{body["username"].text(), body["password"].text()};
        });
    constexpr QByteArrayView Scheme = "basic ";
    const QByteArray pair = QByteArray::fromBase64(http.authorization.mid(Scheme.size()));
    const qsizetype colon = pair.indexOf(':');
    if (http.authorization.left(Scheme.size()).toLower() != Scheme || colon < 0)
        return engine::refuse(engine::notSignedIn(Text::tr("Sign in with Basic authentication.")));
    return engine::Credentials{QString::fromUtf8(pair.first(colon)), QString::fromUtf8(pair.sliced(colon + 1))};
}

} // namespace

Server::Server(std::unique_ptr<engine::Engine> engine) : m_routes(engine->clock()), m_engine(std::move(engine)) {}

Result<std::unique_ptr<Server>> Server::start(std::unique_ptr<engine::Engine> engine, const Endpoint& endpoint,
                                              const HttpLimits& limits) {
    std::unique_ptr<Server> server(new Server(std::move(engine)));
    const auto listen = [&](const Endpoint& where, std::unique_ptr<HttpServer>& http) {
        return HttpServer::listen(where, limits, std::bind_front(&Server::admit, server.get()), server->m_traffic)
            .transform([&](std::unique_ptr<HttpServer> listening) { http = std::move(listening); });
    };
    return listen(endpoint, server->m_http)
        .and_then([&] { return endpoint.hasTls() ? listen({}, server->m_local) : Result<>(); })
        .transform([&] { return std::move(server); });
}

QUrl Server::urlOf(const HttpServer& http) {
    const Endpoint endpoint = http.endpoint();
    QUrl url(QString(endpoint.hasTls() ? "https" : "http") + "://localhost" + BasePath);
    url.setHost(endpoint.host);
    url.setPort(endpoint.port);
    return url;
}

void Server::admit(HttpRequest http, engine::Respond respond) {
    const QByteArrayView base = BasePath;
    if (!http.target.startsWith(base) || http.target.mid(base.size(), 1) != "/") {
        const Request request = Request::to(http.method, http.target);
        const QString path = http.method == "GET" || http.method == "HEAD" ? request.segments.join('/') : QString();
        if (path == u"health")
            return respond(m_engine->isHealthy() ? Answer{200, R"({"status":"UP"})"}
                                                 : Answer{503, R"({"status":"DOWN"})"});
        if (path == u"metrics")
            return signIn(std::move(http), request, &Server::reportMetrics, std::move(respond));
        return respond(Answer::of(
            ApiError::notFound({"error.msg.path.invalid", Text::tr("The API lies below %1/.").arg(BasePath)})));
    }
    Request request = Request::to(http.method, http.target.sliced(base.size()));
    if (const Outcome<> known = checkTenant(http, request); !known)
        return respond(Answer::of(known.error()));
    signIn(std::move(http), std::move(request), &Server::dispatch, std::move(respond));
}

void Server::signIn(HttpRequest http, Request request, Stage next, engine::Respond respond) {
    const Outcome<engine::Credentials> credentials = credentialsOf(http, request);
    if (!credentials)
        return respond(Answer::of(credentials.error()));
    request.body = std::move(http.body);
    request.correlationId = std::move(http.correlationId);
    if (http.idempotencyKey)
        request.key = QString::fromUtf8(*http.idempotencyKey);

    if (std::optional<engine::User> user = m_engine->signIn().remembered(*credentials, *http.visitor)) {
        request.user = std::move(*user);
        return (this->*next)(std::move(request), std::move(respond));
    }
    m_engine->signIn().verify(*credentials, http.visitor,
                              [this, request, next, respond](const engine::SignIn::Verdict& user) mutable {
                                  if (!user)
                                      return respond(user.error());
                                  request.user = *user;
                                  (this->*next)(std::move(request), std::move(respond));
                              });
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): a Stage
void Server::reportMetrics(Request, engine::Respond respond) {
    m_engine->readers().read(
        [this](sql::Database& database) { return describeMetrics(database, *m_traffic, m_engine->clock()()); },
        std::move(respond));
}

void Server::dispatch(Request request, engine::Respond respond) {
    const Outcome<const Route*> route = m_routes.match(request);
    if (!route)
        return respond(Answer::of(route.error()));
    const auto& action = (*route)->action;
    if (const Read* read = std::get_if<Read>(&action))
        return m_engine->readers().read(
            [read, request](sql::Database& database) { return Answer::of((*read)(database, request)); },
            std::move(respond));
    if (const Handle* handle = std::get_if<Handle>(&action))
        return (*handle)(*m_engine, request, respond);
    if (const Write* write = std::get_if<Write>(&action))
        return m_engine->writer().write(
            [write, request](engine::WriteScope& scope) { return (*write)(scope, request); }, std::move(respond));
    auto command =
        engine::Command::make(*std::get<Submit>(action).type, request.id, request.body, request.user, request.key);
    if (!command)
        return respond(Answer::of(command.error()));
    m_engine->submit(std::move(*command), std::move(respond));
}

} // namespace redrive::server
