#pragma once

#include <QByteArray>

namespace redrive::engine {

/// The connection that a request came over. It has one request at a time.
struct Visitor {
    QByteArray address;
    /// The digest of the credentials that last signed in over it.
    QByteArray proven;
};

} // namespace redrive::engine
