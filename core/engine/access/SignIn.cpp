#include "core/engine/access/SignIn.h"

#include "core/domain/Text.h"

#include <sodium.h>

namespace redrive::engine {

using namespace std::chrono_literals;

SignIn::SignIn(const StoreAddress& address) : m_store(address, 1) {
    if (sodium_init() < 0)
        qFatal("libsodium cannot start.");
    m_key = newSecret().toLatin1();
    m_thread = std::jthread([this](const std::stop_token& stop) { serve(stop); });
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

std::optional<User> SignIn::remembered(const Credentials& credentials, Visitor& visitor) const {
    const QByteArray digest = digestOf(credentials);
    const std::lock_guard lock(m_mutex);
    const auto known = m_known.constFind(digest);
    if (known == m_known.cend())
        return std::nullopt;
    if (visitor.proven != digest && !known->account.hash.isEmpty() &&
        (!known->addresses.contains(visitor.address) || m_turns.isSuspect(visitor.address, credentials.name)))
        return std::nullopt;
    visitor.proven = digest;
    return known->account.user;
}

void SignIn::verify(const Credentials& credentials, const std::shared_ptr<Visitor>& visitor, Done done) {
    const Turns::Attempt attempt{visitor->address, credentials.name, digestOf(credentials)};
    const std::pair key(attempt.address, attempt.digest);
    std::unique_lock lock(m_mutex);
    const bool sharesATurn = m_checks.contains(key) && !m_turns.isSuspect(attempt.address, attempt.name);
    if (!sharesATurn && !m_turns.join(attempt, hasSignedIn(attempt), std::chrono::steady_clock::now())) {
        lock.unlock();
        return done(std::unexpected(Answer::of(ApiError::plain(
            429,
            {"error.msg.too.many.sign.ins",
             Text::tr("Too many passwords from this address are waiting to be checked. Try again in a moment.")}))));
    }
    Check& check = m_checks[key];
    check.password = credentials.password;
    check.callers.emplace_back(visitor, std::move(done));
    m_joined.notify_one();
}

void SignIn::admit(const User& user, const QString& secret) {
    const QByteArray digest = digestOf({user.name, secret});
    const std::lock_guard lock(m_mutex);
    m_known.insert(digest, {{user}});
}

bool SignIn::hasSignedIn(const Turns::Attempt& attempt) const {
    return std::ranges::any_of(m_known, [&](const Known& known) {
        return known.account.user.name == attempt.name && known.addresses.contains(attempt.address);
    });
}

void SignIn::serve(const std::stop_token& stop) {
    constexpr auto Now = std::chrono::steady_clock::now;
    for (Turns::Time reviewAt = Now() + 1s; !stop.stop_requested();) {
        std::optional<Turns::Attempt> attempt;
        {
            std::unique_lock lock(m_mutex);
            m_joined.wait_for(lock, stop, 250ms, [&] { return (attempt = m_turns.next(Now())).has_value(); });
        }
        if (attempt)
            settle(*attempt);
        if (Now() >= reviewAt) {
            forgetChanged();
            reviewAt = Now() + 1s;
        }
    }
}

void SignIn::settle(const Turns::Attempt& attempt) {
    const std::pair key(attempt.address, attempt.digest);
    std::unique_lock lock(m_mutex);
    // An earlier turn with the same password may have answered this one's callers.
    if (!m_checks.contains(key))
        return m_turns.finish(attempt, false, std::chrono::steady_clock::now());
    std::expected<Account, Answer> account = m_known.value(attempt.digest).account;
    if (account->hash.isEmpty()) {
        const Credentials credentials{attempt.name, m_checks[key].password};
        lock.unlock();
        account = check(credentials);
        lock.lock();
    }
    const bool wasSuspect = m_turns.isSuspect(attempt.address, attempt.name);
    m_turns.finish(attempt, !account, std::chrono::steady_clock::now());
    if (account) {
        m_known[attempt.digest].account = *account;
        m_known[attempt.digest].addresses.insert(attempt.address);
    } else if (wasSuspect) {
        // The name is left out, since people type passwords there by mistake.
        qWarning("Sign-ins from %s keep failing, and are being slowed.", attempt.address.constData());
    }
    const Check checked = m_checks.take(key);
    lock.unlock();
    for (const auto& [visitor, done] : checked.callers) {
        visitor->proven = account ? attempt.digest : QByteArray();
        done(account.transform([](const Account& found) { return found.user; }));
    }
}

std::expected<Account, Answer> SignIn::check(const Credentials& credentials) {
    std::optional<Account> account;
    const Result<> read =
        m_store.readAndWait([&](sql::Database& database) { account = findAccount(database, credentials.name); });
    if (!read)
        return std::unexpected(Answer::of(unavailable(Text::tr("The store cannot be reached to check the password."))));
    if (!matchesHash(credentials.password, account ? account->hash : QByteArray()))
        return std::unexpected(Answer::of(notSignedIn(Text::tr("The user name or the password is wrong."))));
    return account.value();
}

void SignIn::forgetChanged() {
    std::vector<Account> accounts;
    const Result<> read = m_store.readAndWait([&](sql::Database& database) { accounts = allAccounts(database); });
    const std::lock_guard lock(m_mutex);
    m_turns.forgetQuietLines(std::chrono::steady_clock::now());
    m_known.removeIf([&](const QHash<QByteArray, Known>::iterator& known) {
        const Account& before = known->account;
        return read && !before.hash.isEmpty() && std::ranges::none_of(accounts, [&](const Account& now) {
                   return now.hash == before.hash && now.user.id == before.user.id && now.user.role == before.user.role;
               });
    });
}

ApiError notSignedIn(const QString& reason) {
    return ApiError::plain(401, {"error.msg.not.authenticated", reason});
}

} // namespace redrive::engine
