#pragma once

#include "core/client/Connection.h"

#include <optional>

namespace redrive::client {

/// Where a saved connection's secrets are kept. They are given back only for the same user, server and database, so
/// an edited address never receives them.
class Keychain {
public:
    Keychain() = default;
    virtual ~Keychain() = default;
    Q_DISABLE_COPY_MOVE(Keychain)

    /// Nothing if none are stored, or there is no keychain.
    [[nodiscard]] std::optional<Secrets> find(const Connection& connection);
    [[nodiscard]] Result<> store(const Connection& connection, const Secrets& secrets);
    virtual void forget(const QString& name) = 0;

protected:
    [[nodiscard]] virtual QByteArray read(const QString& name) = 0;
    [[nodiscard]] virtual Result<> write(const QString& name, const QByteArray& entry) = 0;
};

/// The desktop's own. Use it on the main thread, which it holds while the user unlocks it.
class SystemKeychain : public Keychain {
public:
    void forget(const QString& name) override;

private:
    [[nodiscard]] QByteArray read(const QString& name) override;
    [[nodiscard]] Result<> write(const QString& name, const QByteArray& entry) override;
};

} // namespace redrive::client
