#pragma once

#include "core/desk/Case.h"

#include <QFile>

#include <map>
#include <memory>

namespace redrive::desk {

/// Says which runs have a living sender. The system drops a dead process's locks, so no lease has to run out.
/// Used only inside writing transactions, which keeps a probe from being mistaken for a sender.
class RunLocks {
public:
    explicit RunLocks(QString folder) : m_folder(std::move(folder)) {}

    /// False if the run is locked already, by this process or another.
    [[nodiscard]] bool take(RunId id);
    /// Gives this process's lock to the one thread that may send the run. False if it has none to give.
    [[nodiscard]] bool handToSender(RunId id);
    void release(RunId id);

private:
    struct Lock {
        std::unique_ptr<QFile> file;
        bool hasSender = false;
    };
    QString m_folder;
    std::map<RunId, Lock> m_locks;
};

} // namespace redrive::desk
