#include "core/engine/intake/Folder.h"

#include "core/domain/Text.h"

#include <QDir>
#include <QRandomGenerator>
#include <csignal>
#include <fcntl.h>
#include <unistd.h>

namespace redrive::engine::intake {
namespace {

namespace fs = std::filesystem;

/// The system grants a read lease only while nobody has the file open for writing. Where it grants none at all, as
/// on another user's file, the waiting time is the only guard.
bool isBeingWritten(const fs::path& path) {
    const int descriptor = ::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    // A writer who comes meanwhile is announced by a signal, and this one does no harm.
    ::fcntl(descriptor, F_SETSIG, SIGURG);
    const bool written = ::fcntl(descriptor, F_SETLEASE, F_RDLCK) < 0 && errno == EAGAIN;
    ::close(descriptor);
    return written;
}

/// Makes a rename into this folder survive a power cut.
void syncFolder(const QString& path) {
    const int descriptor = ::open(QFile::encodeName(path).constData(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    ::fsync(descriptor);
    ::close(descriptor);
}

auto folderTrouble(const QString& message, const fs::path& path, const std::error_code& error) {
    return fail(ErrorCode::Storage,
                message.arg(QString::fromStdString(path.string()), QString::fromStdString(error.message())));
}

} // namespace

bool Folder::isWanted(const QString& name) const {
    static const QStringList unfinished{".*",     "~$*",       "*~",         "*.tmp",
                                        "*.part", "*.partial", "*.filepart", "*.crdownload"};
    return !QDir::match(unfinished, name) && (m_inbox.include.isEmpty() || QDir::match(m_inbox.include, name));
}

Result<> Folder::takeSettled() {
    const fs::path folder = QFile::encodeName(m_inbox.folder).toStdString();
    const auto now = std::chrono::steady_clock::now();
    Result<> outcome;
    std::error_code error;
    fs::create_directories(folder, error);
    std::map<fs::path, Seen> seen;
    std::multimap<fs::file_time_type, fs::path> settled;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        std::error_code gone;
        if (!isWanted(QString::fromStdString(entry->path().filename().string())) || entry->is_directory(gone))
            continue;
        // A link could lead to any file that the engine may read, and its content would go back to the partner.
        if (entry->is_symlink(gone) || !entry->is_regular_file(gone)) {
            if (!gone)
                outcome = fail(ErrorCode::InvalidInput, Text::tr("%1 is not a plain file, and is left alone.")
                                                            .arg(QString::fromStdString(entry->path().string())));
            continue;
        }
        const Sighting as{entry->file_size(gone), entry->last_write_time(gone)};
        const auto before = m_seen.find(entry->path());
        const bool unchanged = before != m_seen.end() && before->second.as == as;
        const Seen& current = seen[entry->path()] = unchanged ? before->second : Seen{as, now};
        const bool rested =
            now - current.since >= m_inbox.settle || fs::file_time_type::clock::now() - as.second >= m_inbox.settle;
        if (unchanged && rested && !isBeingWritten(entry->path()))
            settled.emplace(as.second, entry->path());
    }
    m_seen = std::move(seen);
    if (error)
        return folderTrouble(Text::tr("Cannot read the folder %1: %2."), folder, error);
    for (const auto& [time, path] : settled) {
        m_seen.erase(path);
        if (Result<> took = take(path); !took)
            outcome = std::move(took);
    }
    return outcome;
}

Result<> Folder::take(const fs::path& path) {
    constexpr qsizetype LongestName = 200;
    QString name = QString::fromStdString(path.filename().string());
    while (name.toUtf8().size() > LongestName)
        name.remove(name.size() / 2, 1);
    // Rising times keep the files in order.
    m_lastTakenAt = std::max(systemNow(), m_lastTakenAt + Duration(1));
    const QString stored = wallTime(m_lastTakenAt, QTimeZone::utc()).toString(u"yyyyMMdd-HHmmss-zzz-") +
                           QString::number(QRandomGenerator::system()->bounded(0x100000, 0xFFFFFF), 16) + '_' + name;
    QDir().mkpath(takenFolder());
    std::error_code error;
    fs::rename(path, QFile::encodeName(takenFolder() + '/' + stored).toStdString(), error);
    if (error)
        return folderTrouble(Text::tr("Cannot take %1: %2."), path, error);
    syncFolder(takenFolder());
    syncFolder(m_inbox.folder);
    return {};
}

QStringList Folder::taken() const {
    return QDir(takenFolder()).entryList(QDir::Files, QDir::Name);
}

QString Folder::pathOf(const QString& storedName) const {
    const QString taken = takenFolder() + '/' + storedName;
    return QFile::exists(taken) ? taken : m_inbox.archive + '/' + storedName;
}

Result<> Folder::archive(const QString& storedName) const {
    const QString target = m_inbox.archive + '/' + storedName;
    QFile file(takenFolder() + '/' + storedName);
    QDir().mkpath(m_inbox.archive);
    // A move to another disk that a crash cut short leaves a part of the file there.
    if (QFileInfo::exists(target) && file.exists())
        QFile::remove(target);
    if (!file.rename(target) && file.exists())
        return fail(ErrorCode::Storage, Text::tr("Cannot archive %1 in %2: %3.")
                                            .arg(deliveredName(storedName), m_inbox.archive, file.errorString()));
    QDir().rmdir(takenFolder());
    return {};
}

QString Folder::deliveredName(const QString& storedName) {
    return storedName.mid(storedName.indexOf('_') + 1);
}

} // namespace redrive::engine::intake
