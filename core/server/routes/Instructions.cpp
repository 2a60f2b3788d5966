#include "core/domain/Text.h"
#include "core/engine/instructions/CaseFeed.h"
#include "core/engine/instructions/Instruction.h"
#include "core/engine/instructions/InstructionListings.h"
#include "core/server/Routes.h"

namespace redrive::server {

namespace {

/// The parameters that pick instructions. `wrap` turns a condition on `i` into one on the listing.
Outcome<> pickInstructions(engine::Listing& listing, const Request& request,
                           const std::function<QString(const QString&)>& wrap) {
    const QString ofClients =
        "i.from_account_id IN (SELECT a.id FROM savings_accounts a JOIN clients c ON c.id = a.client_id WHERE %1)";
    for (const auto& [parameter, condition] : {std::pair<QString, QString>{"standingInstructionId", "i.id = ?"},
                                               {"fromAccountId", "i.from_account_id = ?"},
                                               {"clientId", ofClients.arg("c.id = ?")},
                                               {"transferType", "1 = CAST(? AS BIGINT)"},
                                               {"fromAccountType", "2 = CAST(? AS BIGINT)"}}) {
        const Outcome<std::optional<qint64>> value = request.number(parameter);
        if (!value)
            return engine::refuse(value.error());
        if (*value)
            listing.where(wrap(condition), *value);
    }
    if (request.query.contains("clientName"))
        listing.where(wrap(ofClients.arg("c.display_name = ?")), request.query.value("clientName"));
    return {};
}

/// Invalid if the parameter is absent.
Outcome<QDate> dateParameter(const Request& request, const QString& parameter) {
    if (!request.query.contains(parameter))
        return QDate();
    const QString format = request.query.value("dateFormat", "yyyy-MM-dd");
    return dateFromRequest(Json::parseOrMissing(jsonText(request.query.value(parameter))), format,
                           request.query.value("locale", "en"))
        .transform_error([&](const Error&) {
            return request.unsupported(parameter, Text::tr("a date as %1").arg(format.left(60)));
        });
}

Outcome<QByteArray> pageOf(engine::Listing& listing, sql::Database& database, const Request& request,
                           const QMap<QString, QString>& orders) {
    return request.order(listing, orders)
        .and_then([&] { return request.page(engine::Page::Everything); })
        .and_then([&](const engine::Page& page) { return listing.page(database, page); });
}

Outcome<QByteArray> listInstructions(sql::Database& database, const Request& request) {
    engine::Listing listing = engine::instructionListing();
    return pickInstructions(listing, request, std::identity{}).and_then([&] {
        return pageOf(listing, database, request, {{"id", "i.id"}, {"name", "i.name"}, {"priority", "i.priority"}});
    });
}

Outcome<QByteArray> readInstruction(sql::Database& database, const Request& request) {
    std::optional<JsonObject> instruction = engine::instructionListing().where("i.id = ?", request.id).first(database);
    if (!instruction)
        return engine::refuse(ApiError::notFound(engine::unknownInstruction(request.id)));
    const QStringList associations = request.query.value("associations").split(',');
    if (!associations.contains("all") && !associations.contains("transactions"))
        return instruction->text();
    return engine::paymentListing(request.id).page(database, {}).transform([&](const QByteArray& page) {
        return instruction->add("transactions", RawJson{page}).text();
    });
}

Outcome<QByteArray> listInstructionHistory(sql::Database& database, const Request& request) {
    engine::Listing listing = engine::historyListing();
    for (const auto& [parameter, condition] :
         {std::pair{"fromDate", "h.business_day >= ?"}, {"toDate", "h.business_day < ?"}}) {
        const Outcome<QDate> date = dateParameter(request, parameter);
        if (!date)
            return engine::refuse(date.error());
        if (date->isValid())
            listing.where(condition, engine::dayNumber(*date));
    }
    return pickInstructions(listing, request, engine::historyOfInstructions).and_then([&] {
        return pageOf(listing, database, request,
                      {{"id", "h.id"}, {"executionTime", "h.business_day"}, {"dueDate", "h.due_day"}});
    });
}

Outcome<QByteArray> listDue(sql::Database& database, const Request& request) {
    return dateParameter(request, "date").and_then([&](QDate date) -> Outcome<QByteArray> {
        if (!date.isValid())
            return engine::refuse(request.unsupported("date", Text::tr("a date as %1").arg("yyyy-MM-dd")));
        return request.number("after").transform(
            [&](std::optional<qint64> after) { return engine::describeDue(database, date, after.value_or(0)); });
    });
}

} // namespace

void addInstructionRoutes(Routes& routes) {
    routes.get("/standinginstructions", listInstructions);
    routes.get("/standinginstructions/{id}", readInstruction).inBatch = true;
    routes.get("/standinginstructionrunhistory", listInstructionHistory);
    routes.feed("/recovery/instructions/changes",
                [](sql::Database& database, const Request&) { return engine::instructionCaseFeed(database); });
    routes.get("/recovery/instructions/balances",
               [](sql::Database& database, const Request&) { return engine::describeDebtors(database); });
    routes.get("/recovery/instructions/runs",
               [](sql::Database& database, const Request&) { return engine::describeJobActivity(database); });
    routes.get("/recovery/instructions/due", listDue);
}

} // namespace redrive::server
