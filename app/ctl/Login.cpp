#include "app/ctl/Login.h"

#include "app/ctl/Terminal.h"
#include "core/client/connections/Certificate.h"
#include "core/client/connections/Keychain.h"
#include "core/client/connections/SavedConnections.h"
#include "core/client/connections/TwoFactor.h"
#include "core/domain/Text.h"

#include <QFileInfo>

namespace redrive::ctl {

namespace {

Result<> askForPasswords(Login& login) {
    const client::Connection& connection = login.connection;
    if (!login.secrets.password.isEmpty())
        return {};
    const bool bearer = connection.signIn == client::SignInKind::BearerToken;
    if (!hasTerminal())
        return fail(ErrorCode::InvalidInput,
                    bearer ? Text::tr("Put the token in REDRIVE_PASSWORD.")
                           : Text::tr("Put the password of %1 in REDRIVE_PASSWORD.").arg(connection.user));
    login.secrets.password =
        askSecret(bearer ? Text::tr("Token: ") : Text::tr("Password of %1: ").arg(connection.user));
    if (!connection.sqlUrl.isEmpty() && login.secrets.sqlPassword.isEmpty())
        login.secrets.sqlPassword = askSecret(Text::tr("Database password, if it needs one: "));
    if (connection.hasTeam() && login.secrets.teamPassword.isEmpty())
        login.secrets.teamPassword = askSecret(Text::tr("Password of the team's database, if it needs one: "));
    return {};
}

Result<> askForCode(Login& login) {
    if (!hasTerminal())
        return fail(ErrorCode::SecondFactor, Text::tr("The server wants a two-factor code. Run this on a terminal, or "
                                                      "put a valid token in REDRIVE_TWO_FACTOR_TOKEN."));
    const auto methods = client::deliveryMethods(login.connection, login.secrets);
    if (!methods)
        return fail(methods.error());
    client::DeliveryMethod method = methods->back();
    for (auto other = methods->begin(); other + 1 != methods->end(); ++other) {
        if (ask(Text::tr("Send the code to %1 rather than %2? [y/N] ").arg(other->target, method.target))
                .toLower()
                .startsWith('y'))
            method = *other;
    }
    return client::sendCode(login.connection, login.secrets, method.name)
        .and_then([&] {
            return client::redeemCode(login.connection, login.secrets,
                                      ask(Text::tr("Code sent to %1: ").arg(method.target)));
        })
        .transform([&](const QString& token) { login.secrets.twoFactorToken = token; });
}

/// A token lasts a day or so. It is kept only beside a password that the user chose to keep.
void rememberToken(const Login& login) {
    client::SystemKeychain keychain;
    std::optional<client::Secrets> kept =
        login.connection.name.isEmpty() ? std::nullopt : keychain.find(login.connection);
    if (!kept)
        return;
    kept->twoFactorToken = login.secrets.twoFactorToken;
    if (const Result<> stored = keychain.store(login.connection, *kept); !stored)
        printNote(stored.error().message);
}

Result<> askToTrust(client::Connection& connection, const Error& refusal, Trust trust) {
    const Result<client::Certificate> certificate = client::fetchCertificate(connection.url);
    if (!certificate)
        return fail(refusal);
    for (const QString& line : certificate->description().split('\n'))
        printNote(line);
    if (trust == Trust::Ask && hasTerminal() && connection.caFile.isEmpty() &&
        ask(Text::tr("Nobody vouches for this certificate. Type \"trust\" if it is the server's: ")) ==
            Text::tr("trust")) {
        connection.pinnedKey = certificate->key;
        return {};
    }
    return fail(refusal.code, Text::tr("%1 If the certificate above is the server's, connect with --trust %2 or, for a "
                                       "private authority, with --ca-file FILE.")
                                  .arg(refusal.message, certificate->key));
}

} // namespace

Options addressOptions() {
    return {{"--url", Text::tr("The server's address; the password is in REDRIVE_PASSWORD")},
            {"--user", Text::tr("Who signs in")},
            {"--tenant", Text::tr("The tenant, if not \"default\"")},
            {"--bearer", Text::tr("REDRIVE_PASSWORD holds an OAuth2 token"), Option::Kind::Flag},
            {"--sql", Text::tr("Fineract's tenant database; its password is in REDRIVE_SQL_PASSWORD")},
            {"--team", Text::tr("The database that a team's desks share; its password is in REDRIVE_TEAM_PASSWORD")},
            {"--time-zone", Text::tr("A Fineract tenant's time zone, if not UTC")},
            {"--window", Text::tr("How many days back the first sync of a Fineract reaches (30)")},
            {"--trust", Text::tr("Trust the certificate with this key, sha256//…, whoever signed it")},
            {"--ca-file", Text::tr("Trust this private authority instead of the system's")},
            {"--allow-http", Text::tr("Allow plain HTTP beyond this machine"), Option::Kind::Flag},
            {"--key-header", Text::tr("The server's name for Idempotency-Key, if it is renamed")},
            {"--routes", Text::tr("A CSV file with the routes of a deployment's own commands")}};
}

Result<Login> describedLogin(const Arguments& arguments) {
    const client::Connection usual;
    const Result<qint64> windowDays = arguments.number("--window", usual.windowDays, 1, client::MaxWindowDays);
    if (!windowDays)
        return fail(windowDays.error());
    if (!arguments.has("--url") || (!arguments.has("--user") && !arguments.has("--bearer")))
        return fail(ErrorCode::InvalidInput, Text::tr("Name the server with --url, and who signs in with --user."));
    const auto file = [&](const char* option) {
        return arguments.has(option) ? QFileInfo(arguments.text(option)).absoluteFilePath() : QString();
    };
    Login login{{.url = client::baseUrlFrom(arguments.text("--url")),
                 .tenant = arguments.text("--tenant", usual.tenant),
                 .user = arguments.text("--user"),
                 .signIn = arguments.has("--bearer") ? client::SignInKind::BearerToken : client::SignInKind::Password,
                 .timeZone = arguments.text("--time-zone"),
                 .keyHeader = arguments.text("--key-header", usual.keyHeader),
                 .caFile = file("--ca-file"),
                 .pinnedKey = arguments.text("--trust"),
                 .allowPlainHttp = arguments.has("--allow-http"),
                 .sqlUrl = QUrl(arguments.text("--sql")),
                 .teamUrl = QUrl(arguments.text("--team")),
                 .windowDays = int(*windowDays),
                 .routesFile = file("--routes")}};
    client::separateDatabasePasswords(login.connection, login.secrets);
    login.secrets = client::withSecretsOfEnvironment(login.secrets);
    return client::check(login.connection).transform([&] { return login; });
}

Result<Login> savedLogin(const QString& name) {
    return client::SavedConnections().find(name).transform([](const client::Connection& connection) {
        Login login{connection, client::SystemKeychain().find(connection).value_or(client::Secrets())};
        login.secrets = client::withSecretsOfEnvironment(login.secrets);
        return login;
    });
}

Result<> signInWith(Login& login, const std::function<Result<>()>& attempt, Trust trust) {
    Result<> done = askForPasswords(login).and_then(attempt);
    if (!done && done.error().code == ErrorCode::Untrusted)
        done = askToTrust(login.connection, done.error(), trust).and_then(attempt);
    if (!done && done.error().code == ErrorCode::SecondFactor)
        done = askForCode(login).transform([&] { rememberToken(login); }).and_then(attempt);
    return done;
}

} // namespace redrive::ctl
