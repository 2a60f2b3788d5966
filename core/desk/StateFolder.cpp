#include "core/desk/StateFolder.h"

#include "core/domain/PrivateFiles.h"

#include <QCryptographicHash>
#include <QFile>

namespace redrive::desk {

QString StateFolder::nameFor(const QString& identity) const {
    const QByteArray both = QString(identity + '\n' + m_connection.tenant).toUtf8();
    return QString::fromLatin1(QCryptographicHash::hash(both, QCryptographicHash::Sha256).toHex().left(24));
}

QString StateFolder::pointerPath() const {
    return m_root + '/' + nameFor(m_connection.url.toString()) + ".address";
}

Result<QString> StateFolder::use(const QString& storeId) const {
    const QString name = nameFor(storeId);
    const QString folder = m_root + '/' + name;
    Result<> made = makePrivateFolder(folder);
    if (made && !m_connection.embedded && lastUsed() != folder)
        made = writePrivateFile(pointerPath(), name.toLatin1());
    return made.transform([&] { return QString(folder); });
}

std::optional<QString> StateFolder::lastUsed() const {
    const Result<QByteArray> name = readFile(pointerPath());
    if (m_connection.embedded || !name)
        return std::nullopt;
    const QString folder = m_root + '/' + QString::fromLatin1(*name);
    return QFile::exists(folder + "/desk.sqlite") ? std::optional(folder) : std::nullopt;
}

} // namespace redrive::desk
