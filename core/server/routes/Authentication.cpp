#include "core/engine/commands/Catalog.h"
#include "core/engine/ledger/Office.h"
#include "core/server/Routes.h"

namespace redrive::server {

namespace {

/// The server has already signed the user in with the body's name and password.
Outcome<QByteArray> describeSignedIn(sql::Database&, const Request& request) {
    const engine::User& user = request.user;
    const QByteArray pair = user.name.toUtf8() + ':' + Json::parseOrMissing(request.body)["password"].bytes();
    const JsonObject role = JsonObject().add("id", int(user.role) + 1).add("name", engine::roleNames()[int(user.role)]);
    return JsonObject()
        .add("username", user.name)
        .add("userId", user.id)
        .add("base64EncodedAuthenticationKey", pair.toBase64())
        .add("authenticated", true)
        .add("officeId", engine::OfficeId)
        .add("officeName", engine::OfficeName)
        .add("roles", JsonArray().add(role))
        .add("permissions", JsonArray::of(engine::permissionsOf(user.role)))
        .add("shouldRenewPassword", false)
        .add("isTwoFactorAuthenticationRequired", false)
        .text();
}

} // namespace

void addAuthenticationRoutes(Routes& routes) {
    routes.add({"POST", "/authentication", Read(describeSignedIn)});
}

} // namespace redrive::server
