#include "app/ctl/StoreOptions.h"

#include "app/ctl/Terminal.h"
#include "core/domain/Text.h"
#include "core/engine/access/Users.h"

namespace redrive::ctl {

namespace {

Result<> giveAdminAPassword(sql::Database& database) {
    if (!engine::awaitsPassword(database, engine::AdminName))
        return {};
    const QString given = qEnvironmentVariable("REDRIVE_ADMIN_PASSWORD");
    const QString password = given.isEmpty() ? engine::newSecret() : given;
    return engine::hashPassword(password).transform([&](const QString& hash) {
        if (engine::setFirstPassword(database, engine::AdminName, hash) && given.isEmpty())
            printNote(Text::tr("The password of admin, shown only this once: %1").arg(password));
    });
}

} // namespace

Option dataFolderOption() {
    return {"--data", Text::tr("The folder of the engine's store"), Option::Kind::Required};
}

Option databaseOption() {
    return {"--database", Text::tr("Keep the store in postgresql://user@host:port/name; the folder remembers it")};
}

engine::StoreAddress storeAddressOf(const Arguments& arguments) {
    return {arguments.text("--data"), QUrl(arguments.text("--database"))};
}

Result<std::unique_ptr<sql::Database>> openStoreWithAdmin(const engine::StoreAddress& address) {
    auto database = engine::openStore(address, systemNow());
    if (!database)
        return database;
    if (const Result<> ready = sql::guarded([&] { return giveAdminAPassword(**database); }); !ready)
        return fail(ready.error());
    return database;
}

} // namespace redrive::ctl
