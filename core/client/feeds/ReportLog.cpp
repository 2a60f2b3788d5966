#include "core/client/feeds/ReportLog.h"

#include "core/client/Api.h"
#include "core/domain/JsonWriter.h"
#include "core/domain/Text.h"

#include <QUuid>

namespace redrive::client {

namespace {

/// A newer Fineract binds a parameter as a number only if it is one of its own stock ones, so the report borrows
/// five: the statement's number, and then its $0 to $3.
constexpr std::array<const char*, 5> Variables{"cycleX", "fromX", "toY", "overdueX", "overdueY"};

QString placeholderOf(size_t variable) {
    return QString("${%1}").arg(Variables.at(variable));
}

class JsonCells : public TableLog::Cells {
public:
    explicit JsonCells(const Json& row) : m_cells(row.children()) {}
    qint64 integer() override { return next().integer().value_or(0); }
    QString text() override { return next().text(); }
    QByteArray bytes() override { return next().bytes(); }

private:
    Json next() { return m_column < m_cells.size() ? m_cells[m_column++] : Json(); }
    std::vector<Json> m_cells;
    size_t m_column = 0;
};

Result<JsonArray> stockParameters(Api& api) {
    const Result<Json> form = api.get("/reports/template");
    if (!form)
        return fail(form.error());
    const std::vector<Json> allowed = (*form)["allowedParameters"].children();
    JsonArray parameters;
    for (const char* variable : Variables) {
        const QString name = QString(variable) + "Select";
        const auto found = std::ranges::find(allowed, name, [](const Json& it) { return it["parameterName"].text(); });
        if (found == allowed.end())
            return fail(ErrorCode::Refused, Text::tr("This server lacks the stock report parameter %1.").arg(name));
        parameters.add(JsonObject().add("parameterId", (*found)["id"].integer()));
    }
    return parameters;
}

Result<Installation> saveReport(Api& api, const QByteArray& method, const QString& path, const JsonObject& report) {
    return api.call({method, path, report.text(), QUuid::createUuid().toString(QUuid::WithoutBraces)})
        .transform([](const Json& answer) {
            return answer["rollbackTransaction"].boolean() == true ? Installation::AwaitingApproval
                                                                   : Installation::Installed;
        });
}

} // namespace

Result<> ReportLog::run(Statement statement, const Parameters& parameters, const std::function<void(Cells&)>& read) {
    QString path = "/runreports/" + QString::fromLatin1(QUrl::toPercentEncoding(ReportName)) + "?genericResultSet=true";
    for (size_t variable = 0; variable < Variables.size(); ++variable)
        path += QString("&R_%1=%2")
                    .arg(Variables.at(variable))
                    .arg(variable == 0 ? qint64(statement) : parameters.at(variable - 1));
    const Result<Json> report = m_api.get(path);
    if (!report)
        return fail(report.error());
    if (std::ssize((*report)["columnHeaders"].children()) != columnsOf(Statement::Rows))
        return fail(
            ErrorCode::Refused,
            Text::tr("The report \"%1\" is not the one that Redrive installs. Install it again.").arg(ReportName));
    for (const Json& row : (*report)["data"].children()) {
        JsonCells cells(row["row"]);
        read(cells);
    }
    return {};
}

QString reportSql() {
    QStringList parts;
    for (const TableLog::Statement statement : TableLog::AllStatements) {
        QString text = TableLog::textOf(statement, true);
        for (size_t variable = 1; variable < Variables.size(); ++variable)
            text.replace('$' + QString::number(variable - 1), placeholderOf(variable));
        const int padding = TableLog::columnsOf(TableLog::Statement::Rows) - TableLog::columnsOf(statement);
        parts << QString("SELECT p.*%1 FROM (\n%2\n) p WHERE %3 = %4 AND '${currentUserHierarchy}' = '.'")
                     .arg(QString(", NULL").repeated(padding), text, placeholderOf(0), QString::number(int(statement)));
    }
    return parts.join("\nUNION ALL\n");
}

Result<Installation> installReport(Api& api) {
    const Result<Json> reports = api.get("/reports");
    if (!reports)
        return fail(reports.error());
    for (const Json& listed : reports->children()) {
        if (listed["reportName"].text() != ReportName)
            continue;
        const QString path = QString("/reports/%1").arg(listed["id"].integer().value_or(0));
        return api.get(path).and_then([&](const Json& report) -> Result<Installation> {
            if (report["reportSql"].text() == reportSql())
                return Installation::AlreadyThere;
            return saveReport(api, "PUT", path, JsonObject().add("reportSql", reportSql()));
        });
    }
    return stockParameters(api).and_then([&](const JsonArray& parameters) {
        return saveReport(api, "POST", "/reports",
                          JsonObject()
                              .add("reportName", ReportName)
                              .add("reportType", "Table")
                              .add("description", "Read by Redrive: commands with their payloads, keys and errors.")
                              .add("useReport", false)
                              .add("reportSql", reportSql())
                              .add("reportParameters", parameters));
    });
}

QString describe(Installation installation) {
    if (installation == Installation::AwaitingApproval)
        return Text::tr("The report \"%1\" waits for a checker's approval.").arg(ReportName);
    return (installation == Installation::Installed ? Text::tr("The report \"%1\" is installed.")
                                                    : Text::tr("The report \"%1\" was installed already."))
               .arg(ReportName) +
           ' ' + Text::tr("Give the permission READ_%1 to the operators' role.").arg(ReportName);
}

} // namespace redrive::client
