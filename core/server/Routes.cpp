#include "core/server/Routes.h"

#include "core/domain/Text.h"
#include "core/engine/access/Users.h"
#include "core/engine/commands/Catalog.h"

namespace redrive::server {

namespace {

bool fits(const QStringList& pattern, Request& request) {
    if (pattern.size() != request.segments.size())
        return false;
    for (qsizetype index = 0; index < pattern.size(); ++index) {
        const QString& segment = request.segments.at(index);
        bool fitting = true;
        if (pattern[index] == u"{id}")
            request.id = segment.toLongLong(&fitting);
        else if (pattern[index] == u"{name}")
            request.name = segment.left(100);
        else
            fitting = pattern[index] == segment;
        if (!fitting)
            return false;
    }
    return true;
}

} // namespace

Routes::Routes(const Clock& clock) {
    for (const engine::CommandType& type : engine::commandTypes())
        add({type.method.toLatin1(), type.path, Submit{&type}, type.role()});
    addAuditRoutes(*this);
    addAuthenticationRoutes(*this);
    addBatchRoutes(*this);
    addBusinessDateRoutes(*this);
    addConfigurationRoutes(*this);
    addInstructionRoutes(*this);
    addIntakeRoutes(*this);
    addInterventionRoutes(*this);
    addJobRoutes(*this);
    addLedgerRoutes(*this);
    addMakerCheckerRoutes(*this);
    addRecoveryRoutes(*this, clock);
    addReplyRoutes(*this);
    addTransactionRoutes(*this);
}

Route& Routes::add(Route route) {
    const Request shape = Request::to(route.method, route.pattern.toUtf8());
    m_shapes.push_back({shape.segments, shape.query.value("command")});
    return m_routes.emplace_back(std::move(route));
}

void Routes::feed(const QString& pattern, const std::function<engine::Feed(sql::Database&, const Request&)>& feedOf) {
    get(pattern, [feedOf](sql::Database& database, const Request& request) {
        constexpr qint64 UsualLimit = 1000;
        return request.number("limit", 1, engine::MostChangesAPage).and_then([&](std::optional<qint64> limit) {
            return feedPage(database, feedOf(database, request), request.query.value("after"),
                            limit.value_or(UsualLimit));
        });
    });
}

void Routes::alias(const QString& byId, const QString& byName,
                   const std::function<Outcome<qint64>(const QString&)>& idOf) {
    for (Route route : std::vector(m_routes)) {
        if (route.pattern.startsWith(byId)) {
            route.pattern.replace(byId, byName);
            route.idOfName = idOf;
            add(std::move(route));
        }
    }
}

Outcome<const Route*> Routes::match(Request& request) const {
    QStringList methods;
    QStringList commands;
    for (size_t index = 0; index < m_routes.size(); ++index) {
        const Route& route = m_routes[index];
        const Shape& shape = m_shapes[index];
        if (!fits(shape.segments, request))
            continue;
        if (route.method != request.method) {
            methods << route.method;
        } else if (route.method != "GET" && shape.command != request.query.value(QStringLiteral("command"))) {
            commands << (shape.command.isEmpty() ? Text::tr("no value") : shape.command);
        } else {
            return engine::requireRole(request.user, route.role)
                .and_then([&] { return route.idOfName ? route.idOfName(request.name) : request.id; })
                .transform([&](qint64 id) {
                    request.id = id;
                    return &route;
                });
        }
    }
    if (!commands.isEmpty())
        return engine::refuse(request.unsupported("command", commands.join(", ")));
    const QString path = '/' + request.segments.join('/').left(200);
    methods.removeDuplicates();
    if (!methods.isEmpty())
        return engine::refuse(ApiError::plain(
            405, {"error.msg.method.not.allowed", Text::tr("%1 takes only %2.").arg(path, methods.join(", "))}));
    return engine::refuse(
        ApiError::notFound({"error.msg.path.invalid", Text::tr("There is nothing at %1.").arg(path)}));
}

} // namespace redrive::server
