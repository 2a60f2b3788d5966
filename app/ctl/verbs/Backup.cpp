#include "core/engine/store/Backup.h"
#include "app/ctl/StoreOptions.h"
#include "app/ctl/Terminal.h"
#include "core/domain/Text.h"

namespace redrive::ctl {

namespace {

Result<Exit> backUp(const Arguments& arguments) {
    const QString file = arguments.text("FILE");
    return engine::backUpStore(arguments.text("--data"), file).transform([&] {
        printLine(Text::tr("Backed up the store to %1.").arg(file));
        return Exit::Done;
    });
}

Result<Exit> restoreBackup(const Arguments& arguments) {
    const QString file = arguments.text("FILE");
    return engine::restoreStore(file, arguments.text("--data"), arguments.has("--replace"), systemNow())
        .transform([&](const QString& aside) {
            printLine(Text::tr("Restored %1.").arg(file));
            if (!aside.isEmpty())
                printLine(Text::tr("The store that was there is in %1.").arg(aside));
            printNote(Text::tr("The store knows nothing of the files and transactions that came after the backup. "
                               "Check their targets before you send any of them again."));
            return Exit::Done;
        });
}

} // namespace

Verbs backupVerbs() {
    return {{"backup",
             Text::tr("Copy an engine's SQLite store into a new file, also while it runs"),
             {{"FILE", Text::tr("The file to write"), Option::Kind::Required}, dataFolderOption()},
             backUp},
            {"restore-backup",
             Text::tr("Check a backup and make it the store of a stopped engine"),
             {{"FILE", Text::tr("The backup"), Option::Kind::Required},
              dataFolderOption(),
              {"--replace", Text::tr("Set aside the store that is there"), Option::Kind::Flag}},
             restoreBackup}};
}

} // namespace redrive::ctl
