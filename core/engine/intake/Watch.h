#pragma once

#include "core/engine/intake/Folder.h"
#include "core/engine/intake/Reading.h"

namespace redrive::engine::intake {

/// Sees an inbox's files from its folder to its archive. What is left to do is always read from the disk and the
/// store, so a start after a crash is a round like any other.
class Watch {
public:
    explicit Watch(Entrance entrance) : m_entrance(std::move(entrance)), m_folder(m_entrance.inbox) {}

    /// Looks into the folder if that is due, and reads the files that wait. Returns how long it may rest.
    Duration round(const std::stop_token& stop);

private:
    bool hold(WriteScope& scope);
    /// Registers the taken files, archives the finished ones, and returns those to be read now.
    [[nodiscard]] std::vector<File> review();

    Entrance m_entrance;
    Folder m_folder;
    /// Whether this engine ran the inbox when it last asked. The others leave the folder alone.
    bool m_holding = false;
    std::chrono::steady_clock::time_point m_nextLook;
    QString m_takingTrouble;
    QString m_archivingTrouble;
};

} // namespace redrive::engine::intake
