#pragma once

#include "core/engine/access/Turns.h"
#include "core/engine/access/Users.h"
#include "core/engine/access/Visitor.h"
#include "core/engine/store/Readers.h"

#include <QHash>
#include <QSet>

namespace redrive::engine {

struct Credentials {
    QString name;
    QString password;
};

/// Checks passwords on a thread of its own, and remembers the good ones under a keyed hash, so that only the first
/// request of each pays for Argon2. Every second it forgets those whose user has changed in the store.
class SignIn {
public:
    /// The user, or else the answer that refuses them.
    using Verdict = std::expected<User, Answer>;
    using Done = std::function<void(Verdict)>;

    explicit SignIn(const StoreAddress& address);

    /// The user, if the credentials need not wait for a turn.
    [[nodiscard]] std::optional<User> remembered(const Credentials& credentials, Visitor& visitor) const;
    void verify(const Credentials& credentials, const std::shared_ptr<Visitor>& visitor, Done done);
    /// Lets `user` in with this random secret while the engine runs. It is never stored.
    void admit(const User& user, const QString& secret);

private:
    struct Known {
        /// With no hash, the secret is one that `admit` was given.
        Account account;
        QSet<QByteArray> addresses;
    };
    /// A client's first requests arrive together, and share one check.
    struct Check {
        QString password;
        std::vector<std::pair<std::shared_ptr<Visitor>, Done>> callers;
    };

    [[nodiscard]] QByteArray digestOf(const Credentials& credentials) const;
    [[nodiscard]] bool hasSignedIn(const Turns::Attempt& attempt) const;
    void serve(const std::stop_token& stop);
    void settle(const Turns::Attempt& attempt);
    [[nodiscard]] std::expected<Account, Answer> check(const Credentials& credentials);
    void forgetChanged();

    QByteArray m_key;
    mutable std::mutex m_mutex;
    std::condition_variable_any m_joined;
    QHash<QByteArray, Known> m_known;
    /// By address and digest.
    QHash<std::pair<QByteArray, QByteArray>, Check> m_checks;
    Turns m_turns;
    Readers m_store;
    std::jthread m_thread;
};

[[nodiscard]] ApiError notSignedIn(const QString& reason);

} // namespace redrive::engine
