#include "tests/support/fineract/StandInFineract.h"

#include "core/domain/Json.h"
#include "core/domain/JsonWriter.h"
#include "core/domain/Recoverability.h"
#include "tests/support/core/Suite.h"

namespace redrive::test {

namespace {

constexpr auto BasePath = "/fineract-provider/api/v1";
constexpr int ReportColumns = 16;

} // namespace

StandInFineract::StandInFineract(Version version, sql::Dialect dialect) : m_version(version), m_tenant(dialect) {
    m_worker.call([this] {
        m_served.emplace(m_tenant.url());
        // Fineract's sessions are in the server's zone, which a report's times then carry.
        if ((*m_served)->dialect() == sql::Dialect::Postgres)
            (*m_served)->execute("SET TimeZone = 'Asia/Kolkata'");
    });
    m_server = must(server::HttpServer::listen({}, {}, [this](server::HttpRequest request, engine::Respond respond) {
        m_worker.post([this, request = std::move(request), respond = std::move(respond)] {
            const Result<engine::Answer> answer = sql::guarded([&] { return serve(request); });
            respond(answer ? *answer : engine::Answer{500, answer.error().message.toUtf8()});
        });
    }));
    m_url = QString("http://127.0.0.1:%1%2").arg(m_server->endpoint().port).arg(BasePath);
    if (version == Version::V117)
        answer(QString("/configurations/name/") + RecoverableCodesSetting, R"({"enabled": true})");
}

StandInFineract::~StandInFineract() {
    m_server.reset();
    m_worker.call([this] { m_served.reset(); });
}

void StandInFineract::answer(const QString& path, const QByteArray& body, int status) {
    route(path, [=](const server::HttpRequest&) { return engine::Answer{status, body}; });
}

void StandInFineract::route(const QString& path, Route route) {
    m_worker.call([&] { m_routes[path] = std::move(route); });
}

void StandInFineract::setOutcome(CommandStatus outcome) {
    m_worker.call([&] { m_outcome = outcome; });
}

QStringList StandInFineract::takeRequests() {
    return m_worker.call([&] { return std::exchange(m_requests, {}); });
}

engine::Answer StandInFineract::serve(const server::HttpRequest& request) {
    const QString target = QString::fromUtf8(request.target).remove(BasePath);
    m_requests << request.method + ' ' + target;
    const QUrl url(target);
    const QString path = url.path();
    if (const Route route = m_routes.value(path))
        return route(request);
    if (path == "/audits")
        return listAudits(QUrlQuery(url));
    if (path == "/makercheckers") // As for a user who may check nothing.
        return {200, "[]"};
    if (path.startsWith("/runreports/") && !m_reportSql.isEmpty())
        return runReport(QUrlQuery(url));
    if (path == "/reports" && request.method == "POST") {
        m_reportSql = Json::parseOrMissing(request.body)["reportSql"].text();
        return {200, R"({"resourceId": 1})"};
    }
    if (target == "/savingsaccounts/1/transactions?command=withdrawal")
        return withdraw(request);
    const QByteArray known = shape(path.toUtf8());
    return known.isEmpty() ? engine::Answer{404, R"({"status": 404, "error": "Not Found"})"}
                           : engine::Answer{200, known};
}

engine::Answer StandInFineract::listAudits(const QUrlQuery& query) {
    const bool old = m_version == Version::V111;
    if (!old && query.hasQueryItem("status"))
        return {500, R"({"status": 500, "error": "Internal Server Error"})"};
    const int status =
        old && query.hasQueryItem("processingResult") ? query.queryItemValue("processingResult").toInt() : -1;
    sql::Rows rows =
        (*m_served)->select("SELECT id, action_name, entity_name, api_get_url, CAST(EXTRACT(EPOCH FROM "
                            "made_on_date_utc) * 1000 AS BIGINT), "
                            "status, command_as_json FROM m_portfolio_command_source WHERE CAST(? AS INT) IN (status, "
                            "-1) ORDER BY id DESC LIMIT ? OFFSET ?",
                            status, query.queryItemValue("limit").toInt(), query.queryItemValue("offset").toInt());
    static const QStringList statuses{"Invalid",  "Processed",        "Awaiting Approval",
                                      "Rejected", "Under Processing", "Error"};
    JsonArray items;
    int count = 0;
    for (; rows.next(); ++count) {
        JsonObject item;
        item.add("id", rows.integer()).add("actionName", rows.text()).add("entityName", rows.text());
        item.add("url", rows.text()).add("madeOnDate", rows.integer()).add("maker", "gateway");
        const QString& shown = statuses[rows.number()];
        item.addPresent("processingResult", old ? QString() : shown);
        items.add(item.addPresent("commandAsJson", query.hasQueryItem("includeJson") ? rows.text() : QString()));
    }
    // On PostgreSQL the total is only the size of the page.
    return {200, JsonObject().add("totalFilteredRecords", count).add("pageItems", items).text()};
}

engine::Answer StandInFineract::runReport(const QUrlQuery& query) {
    QString text = QString(m_reportSql).replace("${currentUserHierarchy}", ".");
    for (const auto& [name, value] : query.queryItems())
        text.replace("${" + name.mid(2) + '}', value);
    sql::Rows rows = (*m_served)->select("select x.* from (" + text + ") x");
    JsonArray data;
    while (rows.next()) {
        JsonArray cells;
        for (int column = 0; column < ReportColumns; ++column) {
            const QString cell = rows.text();
            if (cell.isNull())
                cells.add(RawJson{"null"});
            else if (column < 4)
                cells.add(cell.toLongLong());
            else
                cells.add(cell);
        }
        data.add(JsonObject().add("row", cells));
    }
    const std::vector<JsonObject> headers(ReportColumns, JsonObject().add("columnType", "TEXT"));
    return {200, JsonObject().add("columnHeaders", JsonArray::of(headers)).add("data", data).text()};
}

engine::Answer StandInFineract::withdraw(const server::HttpRequest& request) {
    const QString key = QString::fromUtf8(request.idempotencyKey.value_or("none"));
    const auto held =
        (*m_served)->integer("SELECT status FROM m_portfolio_command_source WHERE idempotency_key = ?", key);
    const CommandStatus status = held ? CommandStatus(*held) : m_outcome;
    if (!held) {
        const qint64 id = m_served->add({.status = status, .key = key, .payload = request.body, .age = {}});
        if (status == CommandStatus::Error && m_version == Version::V117)
            (*m_served)->run("UPDATE m_portfolio_command_source SET idempotency_key = ? WHERE id = ?",
                             QString("%1_RE%2").arg(key, QString::number(id)), id);
        if (status == CommandStatus::AwaitingApproval)
            return {200, JsonObject().add("commandId", id).add("rollbackTransaction", true).text()};
    }
    if (status == CommandStatus::Processed)
        return {200, R"({"resourceId": 9})", held.has_value()};
    return status == CommandStatus::Error ? engine::Answer{403, shape("short of funds"), held.has_value()}
                                          : engine::Answer{425, request.body, true};
}

} // namespace redrive::test
