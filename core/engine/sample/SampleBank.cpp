#include "core/engine/sample/SampleBank.h"

#include "core/domain/PrivateFiles.h"
#include "core/domain/Text.h"
#include "core/engine/sample/Month.h"
#include "core/engine/sample/PartnerFile.h"
#include "core/engine/sample/Payouts.h"
#include "core/engine/sample/Remittances.h"
#include "core/engine/store/Store.h"

#include <QDir>
#include <QScopeGuard>

namespace redrive::engine {

namespace {

/// A file that the folder has already is its owner's, and stays.
Result<> copyFlows(const QString& folder) {
    Result<> copied;
    for (const QFileInfo& file : QDir(":/sample").entryInfoList(QDir::Files)) {
        if (const QString copy = folder + '/' + file.fileName(); copied && !QFile::exists(copy))
            copied = readFile(file.filePath()).and_then([&](const QByteArray& bytes) {
                return writePrivateFile(copy, bytes);
            });
    }
    return copied;
}

Result<> fillSample(const QString& folder, const QString& dataFolder, const SampleOptions& options) {
    const Result<Configuration> configuration = readConfiguration(usualConfigurationFile(":/sample"));
    if (!configuration)
        return fail(configuration.error());
    SampleOptions month = options;
    const qint64 deposits = sample::partnerFileCommands(options.commands);
    month.commands -= sample::remittanceCommands(options.commands) + deposits;
    const Instant now = options.clock();
    return openStore({folder}, now).and_then([&](const std::unique_ptr<sql::Database>& database) {
        return sql::guarded([&]() -> Result<> {
            sample::liveAMonth(*database, month, now);
            if (Result<> taken = deposits > 0
                                     ? sample::takePartnerFile(folder, dataFolder, *configuration, deposits, now)
                                     : Result<>();
                !taken)
                return taken;
            if (month.commands < options.commands) {
                sample::parkRemittances(*database, *configuration, now);
                sample::awaitPayouts(*database, *configuration, now);
            }
            // Only the main file is moved into place, so it must hold everything.
            database->execute("PRAGMA journal_mode = DELETE");
            return {};
        });
    });
}

} // namespace

Result<> makeSampleBank(const QString& dataFolder, const SampleOptions& options) {
    if (options.commands < SampleOptions::FewestCommands || options.commands > SampleOptions::MostCommands)
        return fail(ErrorCode::InvalidInput,
                    Text::tr("A sample holds from %1 to %2 commands.")
                        .arg(countText(SampleOptions::FewestCommands), countText(SampleOptions::MostCommands)));
    const auto lock = lockDataFolder(dataFolder);
    if (hasStore(dataFolder))
        return fail(ErrorCode::InvalidInput,
                    Text::tr("%1 already holds a store. Give the sample a folder of its own.").arg(dataFolder));
    if (!lock)
        return fail(lock.error());

    QDir workshop(dataFolder + "/sample.partial");
    workshop.removeRecursively();
    const auto tidy = qScopeGuard([&] { workshop.removeRecursively(); });
    if (Result<> filled =
            fillSample(workshop.path(), dataFolder, options).and_then([&] { return copyFlows(dataFolder); });
        !filled)
        return filled;
    if (QFile store(storeFile(workshop.path())); !store.rename(storeFile(dataFolder)))
        return fail(ErrorCode::Storage,
                    Text::tr("Cannot move the sample into %1: %2.").arg(dataFolder, store.errorString()));
    return {};
}

} // namespace redrive::engine
