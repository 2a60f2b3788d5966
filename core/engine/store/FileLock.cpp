#include "core/engine/store/FileLock.h"

#include "core/domain/Text.h"

#include <QFile>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace redrive::engine {

Result<std::unique_ptr<FileLock>> FileLock::take(const QString& path, IfHeld ifHeld) {
    const int descriptor = open(QFile::encodeName(path).constData(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    std::unique_ptr<FileLock> lock(new FileLock(descriptor));
    if (descriptor >= 0 && flock(descriptor, LOCK_EX | (ifHeld == IfHeld::Fail ? LOCK_NB : 0)) == 0)
        return lock;
    const int reason = errno;
    return fail(reason == EWOULDBLOCK ? ErrorCode::Conflict : ErrorCode::Storage,
                Text::tr("Cannot lock %1: %2.").arg(path, qt_error_string(reason)));
}

bool FileLock::isHeld(const QString& path) {
    const FileLock probe(open(QFile::encodeName(path).constData(), O_RDONLY | O_CLOEXEC));
    return probe.m_descriptor >= 0 && flock(probe.m_descriptor, LOCK_SH | LOCK_NB) != 0;
}

FileLock::~FileLock() {
    if (m_descriptor >= 0)
        close(m_descriptor);
}

} // namespace redrive::engine
