#pragma once

#include "core/engine/intake/Inbox.h"

#include <filesystem>
#include <map>

namespace redrive::engine::intake {

/// An inbox's files on the disk. A file is taken by one rename into a hidden folder, under a name of its own that the
/// store knows it by, and keeps that name in the archive.
class Folder {
public:
    explicit Folder(const Inbox& inbox) : m_inbox(inbox) {}

    /// Takes the files that have stopped growing. Fails with whatever needs a person, after taking what it can.
    [[nodiscard]] Result<> takeSettled();
    /// The stored names of those taken and not yet archived, oldest first.
    [[nodiscard]] QStringList taken() const;
    [[nodiscard]] QString pathOf(const QString& storedName) const;
    [[nodiscard]] Result<> archive(const QString& storedName) const;

    /// The name under which it was delivered.
    [[nodiscard]] static QString deliveredName(const QString& storedName);

private:
    using Sighting = std::pair<std::uintmax_t, std::filesystem::file_time_type>;
    struct Seen {
        Sighting as;
        std::chrono::steady_clock::time_point since;
    };

    [[nodiscard]] QString takenFolder() const { return m_inbox.folder + "/.taken-" + m_inbox.name; }
    [[nodiscard]] bool isWanted(const QString& name) const;
    [[nodiscard]] Result<> take(const std::filesystem::path& path);

    const Inbox& m_inbox;
    /// At the last look.
    std::map<std::filesystem::path, Seen> m_seen;
    Instant m_lastTakenAt;
};

} // namespace redrive::engine::intake
