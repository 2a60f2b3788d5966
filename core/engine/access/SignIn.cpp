#include "core/engine/access/SignIn.h"

#include "core/domain/Text.h"
#include "core/engine/access/Users.h"

#include <sodium.h>

namespace redrive::engine {

SignIn::SignIn(const StoreAddress& address) : m_checker(address, 1) {
    if (sodium_init() < 0)
        qFatal("libsodium cannot start.");
    m_key = newSecret().toLatin1();
}

QByteArray SignIn::digestOf(const Credentials& credentials) const {
    const QByteArray name = credentials.name.toUtf8();
    const QByteArray text = QByteArray::number(name.size()) + ':' + name + credentials.password.toUtf8();
    QByteArray digest(crypto_generichash_BYTES, '\0');
    crypto_generichash(reinterpret_cast<uchar*>(digest.data()), digest.size(),
                       reinterpret_cast<const uchar*>(text.constData()), text.size(),
                       reinterpret_cast<const uchar*>(m_key.constData()), m_key.size());
    return digest;
}

std::optional<User> SignIn::remembered(const Credentials& credentials) const {
    const QByteArray digest = digestOf(credentials);
    const std::lock_guard lock(m_mutex);
    const auto found = m_verified.constFind(digest);
    return found == m_verified.cend() ? std::nullopt : std::optional(*found);
}

void SignIn::verify(const Credentials& credentials, std::function<void(Verdict)> done) {
    m_checker.read(
        [this, credentials](sql::Database& database) {
            // A client's first requests arrive together, and only one of them need wait for the hash.
            if (remembered(credentials))
                return Answer{};
            const std::optional<User> user = verifyPassword(database, credentials.name, credentials.password);
            if (!user)
                return Answer::of(notSignedIn(Text::tr("The user name or the password is wrong.")));
            admit(*user, credentials.password);
            return Answer{};
        },
        [this, credentials, done = std::move(done)](const Answer& answer) {
            done(answer.failed() ? Verdict(tl::unexpected(answer)) : Verdict(*remembered(credentials)));
        });
}

void SignIn::admit(const User& user, const QString& secret) {
    const QByteArray digest = digestOf({user.name, secret});
    const std::lock_guard lock(m_mutex);
    m_verified.insert(digest, user);
}

ApiError notSignedIn(const QString& reason) {
    return ApiError::plain(401, {"error.msg.not.authenticated", reason});
}

} // namespace redrive::engine
