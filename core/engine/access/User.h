#pragma once

#include <QStringList>

namespace redrive::engine {

/// Each role may do all that the ones before it may.
enum class Role { Viewer, Maker, Operator, Admin };

/// In the order of the enum.
[[nodiscard]] inline QStringList roleNames() {
    return {"viewer", "maker", "operator", "admin"};
}

struct User {
    qint64 id = 0;
    QString name;
    Role role = Role::Viewer;

    /// Bypasses maker-checker and the same-user rule.
    [[nodiscard]] bool isSuperUser() const { return role == Role::Admin; }
};

} // namespace redrive::engine
