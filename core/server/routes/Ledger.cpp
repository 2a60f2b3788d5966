#include "core/domain/Text.h"
#include "core/engine/commands/Fields.h"
#include "core/engine/ledger/Clients.h"
#include "core/engine/ledger/Groups.h"
#include "core/engine/ledger/SavingsAccount.h"
#include "core/engine/ledger/Transfers.h"
#include "core/server/Routes.h"

namespace redrive::server {

namespace {

constexpr qint64 UsualLedgerPage = 200;

/// The ledger's resources are all listed and read alike.
struct LedgerResource {
    QString path;
    engine::Listing listing;
    QString idColumn;
    QString externalIdColumn;
    std::function<ApiProblem(qint64)> unknown;
    /// Fineract gives groups and centres as a bare array unless `paged=true`.
    bool alwaysCounted = true;
};

Outcome<QByteArray> listRecords(const LedgerResource& resource, sql::Database& database, const Request& request) {
    engine::Listing listing = resource.listing;
    if (request.query.contains("externalId") && !resource.externalIdColumn.isEmpty())
        listing.where(resource.externalIdColumn + " = ?", request.query.value("externalId"));
    return request.order(listing, {{"id", resource.idColumn}})
        .and_then([&] { return request.page(UsualLedgerPage, resource.alwaysCounted || request.flag("paged")); })
        .and_then([&](const engine::Page& page) { return listing.page(database, page); });
}

Outcome<QByteArray> readRecord(const LedgerResource& resource, sql::Database& database, const Request& request) {
    return engine::Listing(resource.listing)
        .where(resource.idColumn + " = ?", request.id)
        .one(database, resource.unknown(request.id));
}

Outcome<QByteArray> readAccount(sql::Database& database, const Request& request) {
    std::optional<JsonObject> account = engine::accountListing().where("a.id = ?", request.id).first(database);
    if (!account)
        return engine::refuse(ApiError::notFound(engine::unknownAccount(request.id)));
    const QStringList associations = request.query.value("associations").split(',');
    if (!associations.contains("all") && !associations.contains("transactions"))
        return account->text();
    return engine::transactionListing(request.id)
        .page(database, {.counted = false})
        .transform([&](const QByteArray& rows) { return account->add("transactions", RawJson{rows}).text(); });
}

} // namespace

void addLedgerRoutes(Routes& routes) {
    using engine::GroupLevel;
    const auto addResource = [&](const LedgerResource& resource, const Read& read = {}) {
        routes.get(resource.path, std::bind_front(listRecords, resource));
        routes.get(resource.path + "/{id}", read ? read : std::bind_front(readRecord, resource)).inBatch = true;
    };
    addResource({"/clients", engine::clientListing(), "id", "external_id",
                 [](qint64 id) { return engine::unknownClient(id); }});
    addResource({"/groups", engine::groupListing(GroupLevel::Group), "id", "external_id",
                 std::bind_front(engine::unknownGroup, GroupLevel::Group), false});
    addResource({"/centers", engine::groupListing(GroupLevel::Centre), "id", "external_id",
                 std::bind_front(engine::unknownGroup, GroupLevel::Centre), false});
    addResource({"/savingsaccounts", engine::accountListing(), "a.id", "a.external_id"}, readAccount);
    addResource({"/accounttransfers", engine::transferListing(), "t.id", {}, [](qint64 id) {
                     return engine::unknownId("error.msg.accounttransfer.id.invalid", Text::tr("transfer"), id);
                 }});
}

} // namespace redrive::server
