#pragma once

#include "core/domain/Result.h"

#include <QHash>

#include <vector>

namespace redrive::engine::policies {

/// An element of a small XML file, known by its local name.
struct XmlElement {
    QString name;
    qint64 line = 0;
    /// By local name.
    QHash<QString, QString> attributes;
    /// The namespaces in force here, by prefix.
    QHash<QString, QString> namespaces;
    /// Trimmed.
    QString text;
    std::vector<XmlElement> children;

    [[nodiscard]] const XmlElement* child(const QString& childName) const;
    /// The elements at a path below this one, such as "Actions/Action".
    [[nodiscard]] std::vector<const XmlElement*> all(const QString& path) const;
};

/// Reads a file of up to 4 MB whose root is one of `roots`. Nothing outside the file is ever read.
[[nodiscard]] Result<XmlElement> readXml(const QString& path, const QStringList& roots);

} // namespace redrive::engine::policies
