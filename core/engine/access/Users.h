#pragma once

#include "core/engine/Answer.h"
#include "core/engine/access/User.h"
#include "core/sql/Database.h"

namespace redrive::engine {

inline constexpr auto AdminName = "admin";
/// The maker of scheduled work. It has no password.
inline constexpr auto SystemName = "system";

/// Argon2id's cost. The hash records it, so verifying needs no setting.
enum class HashCost { Interactive, Minimal };

[[nodiscard]] Result<QString> hashPassword(const QString& password, HashCost cost = HashCost::Interactive);
/// 192 random bits.
[[nodiscard]] QString newSecret();

/// An empty hash makes a user who cannot sign in.
[[nodiscard]] Result<User> addUser(sql::Database& database, const QString& name, Role role,
                                   const QString& passwordHash);
[[nodiscard]] std::optional<User> findUser(sql::Database& database, const QString& name);
/// A user who can sign in with a password.
struct Account {
    User user;
    QByteArray hash;
};

[[nodiscard]] std::optional<Account> findAccount(sql::Database& database, const QString& name);
/// By name.
[[nodiscard]] std::vector<Account> allAccounts(sql::Database& database);
/// Slow on purpose, for an empty hash too, which matches nothing.
[[nodiscard]] bool matchesHash(const QString& password, const QByteArray& hash);

[[nodiscard]] Result<> setPassword(sql::Database& database, const QString& name, const QString& passwordHash);
[[nodiscard]] Result<> setRole(sql::Database& database, const QString& name, Role role);
/// The row stays, since the log names it, and its name is not given out again.
[[nodiscard]] Result<> removeUser(sql::Database& database, const QString& name);

/// Whether the user has never had a password.
[[nodiscard]] bool awaitsPassword(sql::Database& database, const QString& name);
/// False if the user has one already.
bool setFirstPassword(sql::Database& database, const QString& name, const QString& passwordHash);

/// The operator who stands for the owner of the data folder: `preferredName`, unless a user with a password has it.
[[nodiscard]] User localUser(sql::Database& database, const QString& preferredName);

[[nodiscard]] Outcome<> requireRole(const User& user, Role least);

} // namespace redrive::engine
