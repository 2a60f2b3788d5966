#pragma once

#include "core/domain/Result.h"

#include <QHash>
#include <QStringList>

#include <optional>
#include <vector>

namespace redrive::client {

/// How one kind of stored command is sent again. `{names}` in `target` are filled from `storedUrl`.
struct Route {
    QString action;
    QString entity;
    QByteArray method;
    QString target; ///< The path and query.
    QString
        storedUrl; ///< The pattern of the link that Fineract stores, which is for display and may run another command.
};

/// Reads a CSV file of routes. An error names the row and its fault.
[[nodiscard]] Result<std::vector<Route>> parseRoutes(const QByteArray& csv);

class Routes {
public:
    struct Target {
        QByteArray method;
        QString path;
    };

    /// The built-in routes, after those of `extraFile` if one is named.
    [[nodiscard]] static Result<Routes> load(const QString& extraFile);

    /// Nothing if the command is unknown, or its stored link is not what its route expects.
    [[nodiscard]] std::optional<Target> find(const QString& action, const QString& entity, const QString& storedUrl,
                                             qint64 resourceId) const;
    /// Changes when any route does.
    [[nodiscard]] qint64 print() const { return m_print; }

private:
    /// Patterns as literal text and names in turn.
    struct Compiled {
        QByteArray method;
        QStringList target;
        QStringList storedUrl;
    };
    void add(const std::vector<Route>& routes);

    QMultiHash<std::pair<QString, QString>, Compiled> m_routes;
    qint64 m_print = 0;
};

} // namespace redrive::client
