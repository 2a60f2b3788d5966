#include "core/engine/access/Users.h"

#include "core/domain/Text.h"

#include <QRegularExpression>

#include <sodium.h>

namespace redrive::engine {

namespace {

constexpr int LongestUserName = 100;

bool isUserName(const QString& name) {
    // Basic authentication ends the name at the first colon.
    static const QRegularExpression allowed(R"(\A[^:\s\p{C}]+\z)");
    return name.size() <= LongestUserName && allowed.match(name).hasMatch();
}

std::optional<qint64> insertUser(sql::Database& database, const QString& name, Role role, const QString& hash,
                                 bool local) {
    return database.insert(
        "INSERT INTO users (name, role, password_hash, is_local) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING", name,
        role, hash, local);
}

const QString SelectAccounts = "SELECT id, name, role, password_hash FROM users WHERE password_hash <> '' ";

Account accountIn(sql::Rows& row) {
    return {{row.integer(), row.text(), row.as<Role>()}, row.bytes()};
}

template <class... Values>
Result<> changeAccount(sql::Database& database, const QString& name, const QString& change, const Values&... values) {
    if (database.run("UPDATE users SET " + change + " WHERE password_hash <> '' AND name = ?", values..., name) == 0)
        return fail(ErrorCode::InvalidInput, Text::tr("There is no user %1 who signs in with a password.").arg(name));
    return {};
}

} // namespace

Result<QString> hashPassword(const QString& password, HashCost cost) {
    if (password.isEmpty())
        return fail(ErrorCode::InvalidInput, Text::tr("The password is empty."));
    const bool minimal = cost == HashCost::Minimal;
    const QByteArray bytes = password.toUtf8();
    std::array<char, crypto_pwhash_STRBYTES> hash{};
    if (sodium_init() < 0 ||
        crypto_pwhash_str_alg(hash.data(), bytes.constData(), bytes.size(),
                              minimal ? crypto_pwhash_OPSLIMIT_MIN : crypto_pwhash_OPSLIMIT_INTERACTIVE,
                              minimal ? crypto_pwhash_MEMLIMIT_MIN : crypto_pwhash_MEMLIMIT_INTERACTIVE,
                              crypto_pwhash_ALG_ARGON2ID13) != 0)
        return fail(ErrorCode::Unavailable, Text::tr("There is not enough memory to hash the password."));
    return QString::fromLatin1(hash.data());
}

QString newSecret() {
    QByteArray bytes(24, '\0');
    randombytes_buf(bytes.data(), bytes.size());
    return QString::fromLatin1(bytes.toHex());
}

Result<User> addUser(sql::Database& database, const QString& name, Role role, const QString& passwordHash) {
    if (!isUserName(name))
        return fail(ErrorCode::InvalidInput,
                    Text::tr("A user name has 1 to %1 characters, with no colon or space.").arg(LongestUserName));
    const std::optional<qint64> id = insertUser(database, name, role, passwordHash, false);
    if (!id && database.integer("SELECT removed FROM users WHERE name = ?", name) == 1)
        return fail(ErrorCode::InvalidInput,
                    Text::tr("%1 was removed, and the log still names them. Pick another name.").arg(name));
    if (!id)
        return fail(ErrorCode::InvalidInput, Text::tr("There is already a user named %1.").arg(name));
    return User{*id, name, role};
}

std::optional<User> findUser(sql::Database& database, const QString& name) {
    sql::Rows row = database.select("SELECT id, name, role FROM users WHERE name = ?", name);
    return row.next() ? std::optional(User{row.integer(), row.text(), row.as<Role>()}) : std::nullopt;
}

std::optional<Account> findAccount(sql::Database& database, const QString& name) {
    if (!isUserName(name))
        return std::nullopt;
    sql::Rows row = database.select(SelectAccounts + "AND name = ?", name);
    return row.next() ? std::optional(accountIn(row)) : std::nullopt;
}

std::vector<Account> allAccounts(sql::Database& database) {
    std::vector<Account> accounts;
    for (sql::Rows rows = database.select(SelectAccounts + "ORDER BY name"); rows.next();)
        accounts.push_back(accountIn(rows));
    return accounts;
}

bool matchesHash(const QString& password, const QByteArray& hash) {
    if (hash.isEmpty()) {
        (void)hashPassword(password + ' '); // The time taken must not tell which names exist.
        return false;
    }
    const QByteArray bytes = password.toUtf8();
    return crypto_pwhash_str_verify(hash.constData(), bytes.constData(), bytes.size()) == 0;
}

Result<> setPassword(sql::Database& database, const QString& name, const QString& passwordHash) {
    return changeAccount(database, name, "password_hash = ?", passwordHash);
}

Result<> setRole(sql::Database& database, const QString& name, Role role) {
    return changeAccount(database, name, "role = ?", role);
}

Result<> removeUser(sql::Database& database, const QString& name) {
    return changeAccount(database, name, "password_hash = '', removed = 1");
}

bool awaitsPassword(sql::Database& database, const QString& name) {
    return database.integer("SELECT 1 FROM users WHERE name = ? AND password_hash = '' AND removed = 0", name)
        .has_value();
}

bool setFirstPassword(sql::Database& database, const QString& name, const QString& passwordHash) {
    return database.run("UPDATE users SET password_hash = ? WHERE name = ? AND password_hash = '' AND removed = 0",
                        passwordHash, name) > 0;
}

User localUser(sql::Database& database, const QString& preferredName) {
    for (QString name = isUserName(preferredName) ? preferredName : "local";; name += "-local") {
        if (const auto id = database.integer("SELECT id FROM users WHERE name = ? AND is_local = 1", name))
            return {*id, name, Role::Operator};
        if (const auto id = insertUser(database, name, Role::Operator, {}, true))
            return {*id, name, Role::Operator};
    }
}

Outcome<> requireRole(const User& user, Role least) {
    if (user.role >= least)
        return {};
    return refuse(ApiError::plain(
        403, {"error.msg.not.authorized", Text::tr("%1 has the role %2, and this needs the role %3.")
                                              .arg(user.name, roleNames()[int(user.role)], roleNames()[int(least)])}));
}

} // namespace redrive::engine
