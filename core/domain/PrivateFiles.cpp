#include "core/domain/PrivateFiles.h"

#include "core/domain/Text.h"

#include <QDir>
#include <QSaveFile>

namespace redrive {

Result<> makePrivateFolder(const QString& path) {
    if (!QDir().mkpath(path) || !QFile::setPermissions(path, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner))
        return fail(ErrorCode::InvalidInput, Text::tr("Cannot use %1 as a folder: %2.").arg(path, qt_error_string()));
    return {};
}

Result<> writePrivateFile(const QString& path, const QByteArray& content) {
    QSaveFile file(path);
    if (!file.open(QIODevice::WriteOnly) || !file.setPermissions(QFile::ReadOwner | QFile::WriteOwner) ||
        file.write(content) != content.size() || !file.commit())
        return fail(ErrorCode::InvalidInput, Text::tr("Cannot write %1: %2.").arg(path, file.errorString()));
    return {};
}

Result<QByteArray> readFile(const QString& path) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        return fail(ErrorCode::InvalidInput, Text::tr("Cannot read %1: %2.").arg(path, file.errorString()));
    return file.readAll();
}

} // namespace redrive
