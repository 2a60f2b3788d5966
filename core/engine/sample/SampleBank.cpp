#include "core/engine/sample/SampleBank.h"

#include "core/domain/Text.h"
#include "core/engine/sample/Month.h"
#include "core/engine/store/Store.h"

#include <QDir>
#include <QScopeGuard>

namespace redrive::engine {

namespace {

Result<> fillSample(const QString& folder, const SampleOptions& options) {
    const Instant now = options.clock();
    return openStore({folder}, now).and_then([&](const std::unique_ptr<sql::Database>& database) {
        return sql::guarded([&] {
            sample::liveAMonth(*database, options, now);
            // Only the main file is moved into place, so it must hold everything.
            database->execute("PRAGMA journal_mode = DELETE");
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
    if (Result<> filled = fillSample(workshop.path(), options); !filled)
        return filled;
    if (QFile store(storeFile(workshop.path())); !store.rename(storeFile(dataFolder)))
        return fail(ErrorCode::Storage,
                    Text::tr("Cannot move the sample into %1: %2.").arg(dataFolder, store.errorString()));
    return {};
}

} // namespace redrive::engine
