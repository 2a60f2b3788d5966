#pragma once

#include "core/client/Server.h"
#include "core/desk/Case.h"

// What the index only copies from the server is stored packed, which loads several times faster than columns.

namespace redrive::desk {

/// Changes with the fields packed. An index in another format is read from the server again.
[[nodiscard]] QByteArray packingFormat();

[[nodiscard]] QByteArray packSummary(const Case& subject);
/// A case with no readable summary is Forgotten.
void unpackSummary(QByteArrayView packed, Case& subject);

[[nodiscard]] QByteArray packServer(const client::Server& server);
[[nodiscard]] client::Server unpackServer(const QByteArray& packed);

} // namespace redrive::desk
