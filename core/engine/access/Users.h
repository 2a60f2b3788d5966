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
/// Slow on purpose, for an unknown name too.
[[nodiscard]] std::optional<User> verifyPassword(sql::Database& database, const QString& name, const QString& password);

[[nodiscard]] bool hasPassword(sql::Database& database, const QString& name);
/// False if the user has one already.
bool setFirstPassword(sql::Database& database, const QString& name, const QString& passwordHash);

/// The operator who stands for the owner of the data folder: `preferredName`, unless a user with a password has it.
[[nodiscard]] User localUser(sql::Database& database, const QString& preferredName);

[[nodiscard]] Outcome<> requireRole(const User& user, Role least);

} // namespace redrive::engine
