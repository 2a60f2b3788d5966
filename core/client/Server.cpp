#include "core/client/Server.h"

#include "core/client/Api.h"
#include "core/client/feeds/ReportLog.h"
#include "core/domain/JsonWriter.h"
#include "core/domain/Recoverability.h"
#include "core/domain/Text.h"

namespace redrive::client {

using namespace std::chrono_literals;

namespace {

std::unexpected<Error> secondFactorNeeded() {
    return fail(ErrorCode::SecondFactor, Text::tr("The server wants a two-factor code."));
}

Answer askWhoWeAre(Api& api) {
    if (api.connection().signIn == SignInKind::BearerToken)
        return api.send({.path = "/userdetails"});
    return api.send(
        {"POST", "/authentication",
         JsonObject().add("username", api.connection().user).add("password", api.secrets().password).text()});
}

Error refusalOf(const Answer& answer, const Connection& connection) {
    if (answer.status == 400)
        return {ErrorCode::SignIn, Text::tr("The server does not know the tenant \"%1\".").arg(connection.tenant)};
    if (connection.signIn == SignInKind::BearerToken && (answer.status == 401 || answer.status == 404))
        return {ErrorCode::SignIn, Text::tr("The server refused the token. It may have expired, or OAuth2 is off.")};
    if (answer.status == 404 || answer.isOk())
        return {ErrorCode::Unavailable,
                Text::tr("%1 is not the API of a Fineract or a Redrive engine.").arg(connection.url.toString())};
    return answer.error();
}

/// A read-only node refuses even the sign-in call, so the user's permissions stay unknown.
Result<Account> signInToReadOnlyNode(Api& api) {
    const Answer offices = api.send({.path = "/offices"});
    if (!offices.isOk() && offices.error().code != ErrorCode::NoPermission)
        return fail(refusalOf(offices, api.connection()));
    const std::vector<Json> visible = Json::parseOrMissing(offices.body).children();
    const auto isHead = [](const Json& office) { return office["hierarchy"].text() == "."; };
    return Account{.user = api.connection().user,
                   .permissions = {"ALL_FUNCTIONS_READ"},
                   .headOffice = !offices.isOk() || std::ranges::any_of(visible, isHead),
                   .readOnlyNode = true};
}

Result<Account> identify(Api& api) {
    const Answer answer = askWhoWeAre(api);
    if (answer.status == 405 && answer.body.contains("error.msg.invalid.instance.type"))
        return signInToReadOnlyNode(api);
    if (Secrets secrets = api.secrets(); answer.status == 401 && !std::exchange(secrets.twoFactorToken, {}).isEmpty()) {
        // An expired token is refused just as a wrong password is.
        const Result<std::unique_ptr<Api>> plain = Api::make(api.connection(), secrets);
        if (plain && askWhoWeAre(**plain).isOk())
            return secondFactorNeeded();
    }
    const Json user = Json::parseOrMissing(answer.body);
    if (user["shouldRenewPassword"].boolean() == true)
        return fail(ErrorCode::SignIn,
                    Text::tr("The password of %1 has expired. Renew it first.").arg(api.connection().user));
    if (!answer.isOk() || !user["username"].hasValue())
        return fail(refusalOf(answer, api.connection()));
    if (user["isTwoFactorAuthenticationRequired"].boolean() == true && api.secrets().twoFactorToken.isEmpty())
        return secondFactorNeeded();
    Account account{.user = user["username"].text(), .headOffice = user["officeId"].integer().value_or(1) == 1};
    for (const Json& permission : user["permissions"].children())
        account.permissions << permission.text().trimmed();
    return account;
}

Result<FeedKind> chooseFeed(Api& api, const Account& account) {
    if (!api.connection().sqlUrl.isEmpty())
        return FeedKind::Sql;
    if (!account.may(QString("READ_") + ReportName) && !account.may("REPORTING_SUPER_USER"))
        return FeedKind::Audits;
    const Result<Glance> glance = ReportLog(api).glance({});
    if (glance)
        return FeedKind::Report;
    // An outage must not change the feed, which would read the whole log again.
    return glance.error().code == ErrorCode::Unavailable ? Result<FeedKind>(fail(glance.error())) : FeedKind::Audits;
}

Result<> describeFineract(Api& api, Account& account) {
    const Connection& connection = api.connection();
    account.kind = ServerKind::Fineract;
    account.storeId = connection.url.toString();
    if (!connection.timeZone.isEmpty())
        account.timeZone = QTimeZone(connection.timeZone.toUtf8());
    const Answer codes = api.send({.path = QString("/configurations/name/") + RecoverableCodesSetting});
    if (codes.delivery != Answer::Delivery::Answered)
        return fail(codes.error());
    account.mayRenameKeys = codes.status != 404;
    return chooseFeed(api, account).transform([&](FeedKind feed) { account.feed = feed; });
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
    const auto started = std::chrono::steady_clock::now();
    Result<Account> account = identify(api);
    if (!account)
        return account;
    const Answer answer = api.send({.path = "/recovery/info"});
    now += std::chrono::duration_cast<Duration>(std::chrono::steady_clock::now() - started);
    Instant serverNow = answer.serverTime.value_or(now);
    const Json info = Json::parseOrMissing(answer.body);
    if (answer.isOk() && info["storeId"].hasValue()) {
        account->storeId = info["storeId"].text();
        account->sample = info["sample"].boolean() == true;
        account->timeZone = QTimeZone(info["timeZone"].bytes());
        serverNow = instantOf(info["now"].integer().value_or(epochMs(now)));
    } else if (answer.status == 401 && !api.secrets().twoFactorToken.isEmpty()) {
        return secondFactorNeeded();
    } else if (answer.status != 403 && answer.status != 404) { // A gateway may forbid a path that it does not know.
        return fail(refusalOf(answer, api.connection()));
    } else if (const Result<> described = describeFineract(api, *account); !described) {
        return fail(described.error());
    }
    const Duration offset = serverNow - now;
    account->clockOffset = std::chrono::abs(offset) > 5s ? std::chrono::round<std::chrono::seconds>(offset) : 0s;
    return account;
}

} // namespace redrive::client
