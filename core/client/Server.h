#pragma once

#include "core/domain/Time.h"

#include <QSet>
#include <QStringList>

#include <optional>

namespace redrive::client {

class Api;

enum class ServerKind { Engine, Fineract };
/// How the command log is read. Audits alone hide each failure's error and key.
enum class FeedKind { Engine, Sql, Report, Audits };

/// Who the server is, and who we are to it. Read at sign-in.
struct Account {
    ServerKind kind = ServerKind::Engine;
    /// Stays the same for one store: the engine's store id, or Fineract's address.
    QString storeId;
    bool sample = false;
    QString user;
    QSet<QString> permissions;
    bool headOffice = true;
    bool readOnlyNode = false;
    FeedKind feed = FeedKind::Engine;
    /// False for a Fineract that is known to have no recoverable errors, so that no key on it is a renamed one.
    bool mayRenameKeys = true;
    QTimeZone timeZone = QTimeZone::utc();
    /// The server's clock minus ours, where that is more than a moment.
    Duration clockOffset{};

    /// `permission` is such as CREATE_CLIENT or READ_AUDIT.
    [[nodiscard]] bool may(const QString& permission) const;
    [[nodiscard]] bool mayCheck(const QString& permission) const;
    /// Whose commands skip maker-checker.
    [[nodiscard]] bool isSuperUser() const;
    bool operator==(const Account&) const = default;
};

/// The server's controls, as last read.
struct Settings {
    /// False when this user may not read the configuration, and the rest is the cautious guess.
    bool readable = true;
    bool businessDateOn = false;
    /// While the business date is off, these follow the tenant's calendar.
    QDate businessDate;
    QDate cobDate;
    bool hasRecoverableCodes = false;
    bool recoverableCodesOn = false;
    QStringList recoverableCodes;
    bool makerCheckerOn = false;
    bool makerMayCheck = false;
    /// The commands that wait for a checker while maker-checker is on, by permission.
    QSet<QString> checked;
    /// False when this user may not read that list, so that any command may be on it.
    bool checkedKnown = true;
    /// The age from which the server may have deleted a success, and with it the protection of its key.
    std::optional<Duration> purgeAge;
    bool operator==(const Settings&) const = default;
};

struct Server {
    Account account;
    Settings settings;
    bool operator==(const Server&) const = default;
};

/// `now` is this machine's time. Fails with SecondFactor when the server wants a two-factor token, or a newer one.
[[nodiscard]] Result<Account> signIn(Api& api, Instant now);
/// `now` is the server's time.
[[nodiscard]] Result<Settings> readSettings(Api& api, const Account& account, Instant now);

} // namespace redrive::client
