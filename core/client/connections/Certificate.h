#pragma once

#include "core/domain/Result.h"

#include <QDate>
#include <QUrl>

namespace redrive::client {

/// What a user needs in order to decide whether to trust a server.
struct Certificate {
    QString subject;
    QString issuer;
    QDate expires;
    QString fingerprint; ///< SHA-256, as browsers and openssl show it.
    QString key;         ///< For Connection::pinnedKey.

    /// One fact a line.
    [[nodiscard]] QString description() const;
};

/// Shakes hands without verifying, and sends nothing.
[[nodiscard]] Result<Certificate> fetchCertificate(const QUrl& url);

} // namespace redrive::client
