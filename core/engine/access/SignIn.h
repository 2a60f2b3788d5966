#pragma once

#include "core/engine/access/User.h"
#include "core/engine/store/Readers.h"

#include <QHash>

namespace redrive::engine {

struct Credentials {
    QString name;
    QString password;
};

/// Checks passwords on a thread of its own, and remembers the good ones under a keyed hash, so that only the first
/// request of each pays for Argon2.
class SignIn {
public:
    /// The user, or else the answer that refuses them.
    using Verdict = tl::expected<User, Answer>;

    explicit SignIn(const StoreAddress& address);

    [[nodiscard]] std::optional<User> remembered(const Credentials& credentials) const;
    void verify(const Credentials& credentials, std::function<void(Verdict)> done);
    /// Lets `user` in with this secret while the engine runs. It is never stored.
    void admit(const User& user, const QString& secret);

private:
    [[nodiscard]] QByteArray digestOf(const Credentials& credentials) const;

    QByteArray m_key;
    mutable std::mutex m_mutex;
    QHash<QByteArray, User> m_verified;
    Readers m_checker;
};

[[nodiscard]] ApiError notSignedIn(const QString& reason);

} // namespace redrive::engine
