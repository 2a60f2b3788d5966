#pragma once

#include "core/client/Connection.h"

#include <vector>

namespace redrive::client {

/// The user's connections, in a file that only they can read and that holds no secret.
class SavedConnections {
public:
    /// By default in redrive/ below the XDG configuration folder.
    explicit SavedConnections(QString folder = defaultFolder()) : m_folder(std::move(folder)) {}
    [[nodiscard]] static QString defaultFolder();

    /// By name.
    [[nodiscard]] Result<std::vector<Connection>> all() const;
    [[nodiscard]] Result<Connection> find(const QString& name) const;
    /// Refuses a name that is taken, unless by the connection that this one is `replacing`.
    [[nodiscard]] Result<> save(const Connection& connection, const QString& replacing = {}) const;
    [[nodiscard]] Result<> remove(const QString& name) const;

private:
    [[nodiscard]] QString path() const { return m_folder + "/connections.json"; }
    [[nodiscard]] Result<> replace(const QString& name, const Connection* with) const;
    QString m_folder;
};

/// As it is saved, and as `redrivectl connection list --json` prints it.
[[nodiscard]] QByteArray connectionJson(const Connection& connection);

/// Moves a password that was typed as part of a database's address to where secrets belong.
void separateDatabasePasswords(Connection& connection, Secrets& secrets);

} // namespace redrive::client
