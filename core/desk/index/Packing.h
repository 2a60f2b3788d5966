#pragma once

#include "core/client/Server.h"
#include "core/desk/Case.h"

#include <QDataStream>

// What the index only copies from the server is stored packed, which loads several times faster than columns.

namespace redrive::desk {

/// Changes with the fields packed. An index in another format is read from the server again.
[[nodiscard]] QByteArray packingFormat();

[[nodiscard]] QByteArray packSummary(const Case& subject);
void unpackSummary(QDataStream& stream, Case& subject);

[[nodiscard]] QByteArray packServer(const client::Server& server);
[[nodiscard]] client::Server unpackServer(const QByteArray& packed);

} // namespace redrive::desk
