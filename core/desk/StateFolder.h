#pragma once

#include "core/client/Connection.h"

#include <optional>

namespace redrive::desk {

/// Keeps one folder for each store and tenant, and remembers which of them an address led to.
class StateFolder {
public:
    StateFolder(QString root, client::Connection connection)
        : m_root(std::move(root)), m_connection(std::move(connection)) {}

    /// Makes the store's folder if need be.
    [[nodiscard]] Result<QString> use(const QString& storeId) const;
    [[nodiscard]] std::optional<QString> lastUsed() const;

private:
    [[nodiscard]] QString nameFor(const QString& identity) const;
    [[nodiscard]] QString pointerPath() const;

    QString m_root;
    client::Connection m_connection;
};

} // namespace redrive::desk
