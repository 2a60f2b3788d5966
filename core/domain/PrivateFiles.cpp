#include "core/domain/PrivateFiles.h"

#include "core/domain/Text.h"

#include <QDir>
#include <QSaveFile>

namespace redrive {

Result<> makePrivateFolder(const QString& path) {
    const auto close = [&] {
        return QFile::setPermissions(path, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    };
    if (!QDir().mkpath(path) ||
        (QDir(path).isEmpty(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot) && !close()))
        return fail(ErrorCode::InvalidInput, Text::tr("Cannot use %1 as a folder: %2.").arg(path, qt_error_string()));
    return {};
}

Result<> writePrivateFile(const QString& path, const QByteArray& content) {
    return writePrivateFile(path, [&](QIODevice& file) -> Result<> {
        file.write(content);
        return {};
    });
}

Result<> writePrivateFile(const QString& path, const std::function<Result<>(QIODevice&)>& write) {
    QSaveFile file(path);
    const bool opened = file.open(QIODevice::WriteOnly) && file.setPermissions(QFile::ReadOwner | QFile::WriteOwner);
    if (Result<> written = opened ? write(file) : Result<>(); !written)
        return written;
    // Committing would not notice a failure to write the last buffer.
    if (!opened || !file.flush() || !file.commit())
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
