#pragma once

#include "core/engine/commands/Command.h"
#include "core/engine/store/Feed.h"
#include "core/server/Request.h"

#include <variant>

namespace redrive::engine {
class Engine;
}

namespace redrive::server {

inline constexpr auto BasePath = "/fineract-provider/api/v1";

/// What a route does with a request: read a snapshot, submit a command, or work in the writer's transaction.
using Read = std::function<Outcome<QByteArray>(sql::Database&, const Request&)>;
struct Submit {
    const engine::CommandType* type;
};
using Write = std::function<Answer(engine::WriteScope&, const Request&)>;
/// For a route that needs more of the engine, or answers later. It must not wait.
using Handle = std::function<void(engine::Engine&, const Request&, const engine::Respond&)>;

struct Route {
    QByteArray method;
    /// "/savingsaccounts/{id}?command=approve". {id} matches a number, and {name} any segment.
    QString pattern;
    std::variant<Read, Submit, Write, Handle> action;
    engine::Role role = engine::Role::Viewer;
    /// Turns the {name} into the request's id.
    std::function<Outcome<qint64>(const QString&)> idOfName;
    /// Whether a batch may hold this read. It may hold any command.
    bool inBatch = false;
};

class Routes {
public:
    /// Everything that the engine serves.
    explicit Routes(const Clock& clock);
    Q_DISABLE_COPY_MOVE(Routes)

    Route& add(Route route);
    Route& get(const QString& pattern, Read read) { return add({"GET", pattern, std::move(read)}); }
    /// Serves a change feed by `after` and `limit`.
    void feed(const QString& pattern, const std::function<engine::Feed(sql::Database&, const Request&)>& feedOf);
    /// Serves the routes below `byId`, such as "/jobs/{id}", below `byName` too.
    void alias(const QString& byId, const QString& byName, const std::function<Outcome<qint64>(const QString&)>& idOf);

    /// The route that the request's user may take. Fills in the request's id and name.
    [[nodiscard]] Outcome<const Route*> match(Request& request) const;
    [[nodiscard]] const std::vector<Route>& all() const { return m_routes; }

private:
    struct Shape {
        QStringList segments;
        QString command;
    };
    std::vector<Route> m_routes;
    std::vector<Shape> m_shapes;
};

// One file of routes a resource. A command's route comes from its entry in the engine's catalog.
void addAuditRoutes(Routes& routes);
void addAuthenticationRoutes(Routes& routes);
void addBatchRoutes(Routes& routes);
void addBusinessDateRoutes(Routes& routes);
void addConfigurationRoutes(Routes& routes);
void addInstructionRoutes(Routes& routes);
void addIntakeRoutes(Routes& routes);
void addInterventionRoutes(Routes& routes);
void addJobRoutes(Routes& routes);
void addLedgerRoutes(Routes& routes);
void addMakerCheckerRoutes(Routes& routes);
void addRecoveryRoutes(Routes& routes, const Clock& clock);
void addReplyRoutes(Routes& routes);
void addTransactionRoutes(Routes& routes);

} // namespace redrive::server
