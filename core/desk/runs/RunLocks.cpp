#include "core/desk/runs/RunLocks.h"

#include "core/domain/Text.h"
#include "core/sql/Database.h"

#include <sys/file.h>

namespace redrive::desk {

bool RunLocks::take(RunId id) {
    auto file = std::make_unique<QFile>(m_folder + QString("/run-%1.lock").arg(qint64(id)));
    if (!file->open(QIODevice::ReadWrite, QFile::ReadOwner | QFile::WriteOwner))
        throw sql::Failure(sql::Failure::Kind::Other,
                           Text::tr("Cannot write %1: %2.").arg(file->fileName(), file->errorString()));
    if (flock(file->handle(), LOCK_EX | LOCK_NB) != 0)
        return false;
    m_locks[id] = {std::move(file)};
    return true;
}

bool RunLocks::handToSender(RunId id) {
    const auto found = m_locks.find(id);
    return found != m_locks.end() && !std::exchange(found->second.hasSender, true);
}

void RunLocks::release(RunId id) {
    if (auto lock = m_locks.extract(id))
        QFile::remove(lock.mapped().file->fileName());
}

} // namespace redrive::desk
