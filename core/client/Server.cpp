#include "core/client/Server.h"

#include "core/client/Api.h"
#include "core/domain/JsonWriter.h"
#include "core/domain/Recoverability.h"
#include "core/domain/Text.h"

namespace redrive::client {

using namespace std::chrono_literals;

namespace {

Result<Json> checkCredentials(Api& api) {
    const Connection& connection = api.connection();
    const QByteArray credentials =
        JsonObject().add("username", connection.user).add("password", api.secrets().password).text();
    const Answer answer =
        api.send(connection.signIn == SignInKind::BearerToken ? Request{.path = "/userdetails"}
                                                              : Request{"POST", "/authentication", credentials});
    const Json user = Json::parseOrMissing(answer.body);
    if (user["shouldRenewPassword"].boolean() == true)
        return fail(ErrorCode::SignIn,
                    Text::tr("The password of %1 has expired. Renew it first.").arg(connection.user));
    if (answer.status == 400)
        return fail(ErrorCode::SignIn, Text::tr("The server does not know the tenant \"%1\".").arg(connection.tenant));
    if (answer.status == 404 || (answer.isOk() && !user["username"].hasValue()))
        return fail(ErrorCode::Unavailable,
                    Text::tr("%1 is not the API of a Fineract or a Redrive engine.").arg(connection.url.toString()));
    if (!answer.isOk())
        return fail(answer.error());
    return user;
}

Result<> readDates(Api& api, Settings& settings) {
    const Result<Json> dates = api.get("/businessdate");
    if (!dates)
        return fail(dates.error());
    for (const Json& item : dates->children())
        (item["type"].text() == "COB_DATE" ? settings.cobDate : settings.businessDate) = dateFromAnswer(item["date"]);
    return {};
}

Result<> readCheckedCommands(Api& api, Settings& settings) {
    const Result<Json> permissions = api.get("/permissions?makerCheckerable=true");
    if (!permissions)
        return permissions.error().code == ErrorCode::NoPermission ? Result<>{} : fail(permissions.error());
    for (const Json& permission : permissions->children()) {
        if (permission["selected"].boolean() == true)
            settings.checked << permission["code"].text().trimmed();
    }
    return {};
}

} // namespace

bool Account::may(const QString& permission) const {
    return permissions.contains(QStringLiteral("ALL_FUNCTIONS")) || permissions.contains(permission) ||
           (permission.startsWith(u"READ_") && permissions.contains(QStringLiteral("ALL_FUNCTIONS_READ")));
}

bool Account::mayCheck(const QString& permission) const {
    return isSuperUser() || permissions.contains(permission + "_CHECKER");
}

bool Account::isSuperUser() const {
    return permissions.contains(QStringLiteral("ALL_FUNCTIONS")) ||
           permissions.contains(QStringLiteral("CHECKER_SUPER_USER"));
}

Result<Account> signIn(Api& api, Instant now) {
    const Result<Json> user = checkCredentials(api);
    if (!user)
        return fail(user.error());
    Account account{.user = (*user)["username"].text()};
    for (const Json& permission : (*user)["permissions"].children())
        account.permissions << permission.text().trimmed();

    const Result<Json> info = api.get("/recovery/info");
    if (!info)
        return fail(info.error());
    account.storeId = (*info)["storeId"].text();
    account.sample = (*info)["sample"].boolean() == true;
    account.timeZone = QTimeZone((*info)["timeZone"].bytes());
    const Duration offset = instantOf((*info)["now"].integer().value_or(epochMs(now))) - now;
    account.clockOffset = std::chrono::abs(offset) > 5s ? std::chrono::round<std::chrono::seconds>(offset) : 0s;
    return account;
}

Result<Settings> readSettings(Api& api, const Account& account, Instant now) {
    const Result<Json> configurations = api.get("/configurations");
    if (!configurations)
        return fail(configurations.error());
    QHash<QString, Json> byName;
    for (const Json& item : (*configurations)["globalConfiguration"].children())
        byName.insert(item["name"].text(), item);
    const auto enabled = [&](const char* name) { return byName.value(name)["enabled"].boolean() == true; };

    Settings settings{.businessDateOn = enabled("enable-business-date"),
                      .hasRecoverableCodes = byName.contains(RecoverableCodesSetting),
                      .recoverableCodesOn = enabled(RecoverableCodesSetting),
                      .recoverableCodes = splitCodes(byName.value(RecoverableCodesSetting)["stringValue"].text()),
                      .makerCheckerOn = enabled("maker-checker"),
                      .makerMayCheck = enabled("enable-same-maker-checker")};
    settings.businessDate = settings.cobDate = wallTime(now, account.timeZone).date();
    if (const Result<> read = settings.businessDateOn ? readDates(api, settings) : Result<>{}; !read)
        return fail(read.error());
    if (const Result<> read = settings.makerCheckerOn ? readCheckedCommands(api, settings) : Result<>{}; !read)
        return fail(read.error());
    return settings;
}

} // namespace redrive::client
