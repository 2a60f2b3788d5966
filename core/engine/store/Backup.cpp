#include "core/engine/store/Backup.h"

#include "core/domain/PrivateFiles.h"
#include "core/domain/Text.h"
#include "core/engine/store/Store.h"

#include <QDir>
#include <QTemporaryDir>

#include <fcntl.h>
#include <unistd.h>

namespace redrive::engine {

namespace {

Result<> flushToDisk(const QString& path) {
    const int descriptor = ::open(QFile::encodeName(path).constData(), O_RDONLY | O_CLOEXEC);
    const bool flushed = ::fsync(descriptor) == 0;
    const int reason = errno;
    ::close(descriptor);
    if (!flushed)
        return fail(ErrorCode::Storage, Text::tr("Cannot write %1: %2.").arg(path, qt_error_string(reason)));
    return {};
}

/// Durably, and never over another file.
Result<> moveFile(const QString& from, const QString& to) {
    return flushToDisk(from).and_then([&]() -> Result<> {
        if (QFile file(from); !file.rename(to))
            return fail(ErrorCode::Storage, Text::tr("Cannot move %1 to %2: %3.").arg(from, to, file.errorString()));
        return flushToDisk(QFileInfo(to).absolutePath());
    });
}

Result<> needEmbeddedStore(const QString& dataFolder) {
    if (isOnServer({dataFolder}))
        return fail(ErrorCode::InvalidInput,
                    Text::tr("The store of %1 is in PostgreSQL. Use pg_dump and pg_restore.").arg(dataFolder));
    return {};
}

/// Reads every page, and brings an older format up to date.
Result<> checkCopy(const QString& folder, Instant now) {
    const auto whole = [](const std::unique_ptr<sql::Database>& database) {
        return sql::guarded([&]() -> Result<> {
            if (sql::Rows verdict = database->select("PRAGMA integrity_check(1)"); verdict.next()) {
                if (const QString found = verdict.text(); found != "ok")
                    return fail(ErrorCode::Storage, found.simplified());
            }
            (void)storeInfo(*database);
            return {};
        });
    };
    return connectToStore({folder}).and_then(whole).and_then(
        [&] { return openStore({folder}, now).transform([](auto&&) {}); });
}

/// The write-ahead log goes first. Left behind, it would be played into the restored store.
Result<> setAside(const QString& dataFolder, const QString& aside) {
    Result<> moved = makePrivateFolder(aside);
    for (const char* suffix : {"-wal", "-shm", ""}) {
        if (moved && QFile::exists(storeFile(dataFolder) + suffix))
            moved = moveFile(storeFile(dataFolder) + suffix, storeFile(aside) + suffix);
    }
    return moved;
}

} // namespace

Result<> backUpStore(const QString& dataFolder, const QString& file) {
    if (!hasStore(dataFolder))
        return fail(ErrorCode::InvalidInput, Text::tr("There is no store in %1.").arg(dataFolder));
    if (QFileInfo::exists(file))
        return fail(ErrorCode::InvalidInput,
                    Text::tr("%1 exists already. Give each backup a name of its own.").arg(file));
    // The file gets its name only once it is whole.
    const QTemporaryDir scratch(QFileInfo(file).absoluteFilePath() + ".part-XXXXXX");
    if (!scratch.isValid())
        return fail(ErrorCode::InvalidInput, Text::tr("Cannot write %1: %2.").arg(file, scratch.errorString()));
    const QString copy = storeFile(scratch.path());
    return needEmbeddedStore(dataFolder)
        .and_then([&] { return writePrivateFile(copy, QByteArray()); })
        .and_then([&] { return connectToStore({dataFolder}); })
        .and_then([&](const auto& store) { return sql::guarded([&] { store->run("VACUUM INTO ?", copy); }); })
        .and_then([&] { return moveFile(copy, file); });
}

Result<QString> restoreStore(const QString& file, const QString& dataFolder, bool replace, Instant now) {
    const auto lock = needEmbeddedStore(dataFolder).and_then([&] { return lockDataFolder(dataFolder); });
    if (!lock)
        return fail(lock.error());
    if (hasStore(dataFolder) && !replace)
        return fail(
            ErrorCode::InvalidInput,
            Text::tr("%1 has a store. Add --replace to set it aside and put the backup in its place.").arg(dataFolder));
    const QTemporaryDir scratch(dataFolder + "/restoring-XXXXXX");
    if (!scratch.isValid())
        return fail(ErrorCode::Storage, Text::tr("Cannot write %1: %2.").arg(dataFolder, scratch.errorString()));
    const QString copy = storeFile(scratch.path());
    if (QFile backup(file); !backup.copy(copy) || !QFile::setPermissions(copy, QFile::ReadOwner | QFile::WriteOwner))
        return fail(ErrorCode::InvalidInput, Text::tr("Cannot copy %1: %2.").arg(file, backup.errorString()));
    if (const Result<> sound = checkCopy(scratch.path(), now); !sound)
        return fail(
            ErrorCode::InvalidInput,
            Text::tr("%1 is not a usable backup, and nothing was changed. %2").arg(file, sound.error().message));

    QString aside;
    if (QFile::exists(storeFile(dataFolder)) || QFile::exists(storeFile(dataFolder) + "-wal"))
        aside = dataFolder + wallTime(now, QTimeZone::utc()).toString(u"'/replaced-'yyyyMMdd-HHmmss-zzz");
    return (aside.isEmpty() ? Result<>() : setAside(dataFolder, aside))
        .and_then([&] { return moveFile(copy, storeFile(dataFolder)); })
        .transform([&] { return aside; });
}

} // namespace redrive::engine
