#pragma once

#include "core/client/Connection.h"
#include "core/domain/Worker.h"
#include "core/server/HttpServer.h"
#include "tests/support/fineract/TenantDatabase.h"

#include <QUrlQuery>

namespace redrive::test {

/// Answers in the shapes that real servers gave, over a real tenant database. It runs the installed report's SQL, and
/// treats withdrawals' keys as Fineract does. Only 1.17's renaming of keys is taken from source and not from a run.
class StandInFineract {
public:
    enum class Version { V111, V2026, V117 };
    using Route = std::function<engine::Answer(const server::HttpRequest&)>;

    explicit StandInFineract(Version version, sql::Dialect dialect = sql::Dialect::Postgres);
    ~StandInFineract();
    Q_DISABLE_COPY_MOVE(StandInFineract)

    /// For the test's own thread.
    [[nodiscard]] const TenantDatabase& tenant() const { return m_tenant; }
    [[nodiscard]] client::Connection connection() const { return {.url = m_url, .user = "operator"}; }

    /// Replaces what a path answers, whatever the query.
    void answer(const QString& path, const QByteArray& body, int status = 200);
    void route(const QString& path, Route route);
    /// How the next withdrawals end.
    void setOutcome(CommandStatus outcome);
    /// Each as "METHOD /path?query", since the last call.
    QStringList takeRequests();

private:
    engine::Answer serve(const server::HttpRequest& request);
    engine::Answer listAudits(const QUrlQuery& query);
    engine::Answer runReport(const QUrlQuery& query);
    engine::Answer withdraw(const server::HttpRequest& request);

    Version m_version;
    TenantDatabase m_tenant;
    QUrl m_url;
    // These are used on the worker alone.
    std::optional<TenantDatabase> m_served;
    QHash<QString, Route> m_routes;
    QStringList m_requests;
    QString m_reportSql;
    CommandStatus m_outcome = CommandStatus::Processed;
    Worker m_worker{"stand-in"};
    std::unique_ptr<server::HttpServer> m_server;
};

} // namespace redrive::test
