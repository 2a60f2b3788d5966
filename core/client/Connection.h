#pragma once

#include "core/domain/Result.h"

#include <QString>
#include <QUrl>

namespace redrive::client {

enum class SignInKind { Password, BearerToken };

inline constexpr int MaxWindowDays = 36'500;

/// How to reach one tenant of one server. Holds no secret, so it can be saved.
struct Connection {
    QString name;
    QUrl url; ///< Up to and including /api/v1.
    QString tenant = QStringLiteral("default");
    QString user;
    SignInKind signIn = SignInKind::Password;
    QString label;
    QString colour;   ///< "#b42318"
    QString timeZone; ///< The tenant's. Fineract does not report it; the engine does.
    QString keyHeader = QStringLiteral("Idempotency-Key");
    QString caFile;              ///< A private authority to trust instead of the system's.
    QString pinnedKey;           ///< "sha256//…": trust this one public key, whoever signed it.
    bool allowPlainHttp = false; ///< Beyond loopback.
    QUrl sqlUrl;                 ///< Fineract's tenant database, without its password.
    /// The PostgreSQL database through which desks share their work, without its password; "none" to leave a team.
    QUrl teamUrl;
    int windowDays = 30;   ///< How far back the first sync of a Fineract reaches.
    QString routesFile;    ///< More command routes, for a deployment's own commands.
    bool embedded = false; ///< An engine on this machine, whose address changes with each start.
    [[nodiscard]] bool hasTeam() const { return !teamUrl.scheme().isEmpty(); }
    bool operator==(const Connection&) const = default;
};

struct Secrets {
    QString password; ///< Or the bearer token.
    QString twoFactorToken;
    QString sqlPassword;
    QString teamPassword;
    bool operator==(const Secrets&) const = default;
};

/// REDRIVE_PASSWORD, REDRIVE_TWO_FACTOR_TOKEN, REDRIVE_SQL_PASSWORD and REDRIVE_TEAM_PASSWORD come before those that
/// are `known`.
[[nodiscard]] Secrets withSecretsOfEnvironment(const Secrets& known);
/// Reads an address as people type it. One with no path gets Fineract's usual one.
[[nodiscard]] QUrl baseUrlFrom(const QString& typed);
[[nodiscard]] bool isLoopback(const QUrl& url);
[[nodiscard]] bool isHeaderValue(const QString& text);
/// Names the first setting that is wrong or unsafe.
[[nodiscard]] Result<> check(const Connection& connection);

} // namespace redrive::client
