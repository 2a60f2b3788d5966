#pragma once

#include "core/client/Connection.h"

#include <vector>

namespace redrive::client {

// Fineract's three steps. Each uses the network, and ignores any token that `secrets` holds.

struct DeliveryMethod {
    QString name;   ///< "email" or "sms"
    QString target; ///< The address or number.
};

/// Never empty.
[[nodiscard]] Result<std::vector<DeliveryMethod>> deliveryMethods(const Connection& connection, const Secrets& secrets);
[[nodiscard]] Result<> sendCode(const Connection& connection, const Secrets& secrets, const QString& method);
/// The value for Secrets::twoFactorToken.
[[nodiscard]] Result<QString> redeemCode(const Connection& connection, const Secrets& secrets, const QString& code);

} // namespace redrive::client
