#include "app/ctl/StoreOptions.h"
#include "app/ctl/Terminal.h"
#include "core/domain/Text.h"
#include "core/engine/access/Users.h"

namespace redrive::ctl {

namespace {

Result<Exit> addStoreUser(const Arguments& arguments) {
    const QString name = arguments.text("NAME");
    const QString roleName = arguments.text("--role");
    const auto role = engine::Role(engine::roleNames().indexOf(roleName));
    const Result<QString> hash = engine::hashPassword(askSecret(Text::tr("Password for %1:").arg(name)));
    if (!hash)
        return fail(hash.error());
    const auto database = openStoreWithAdmin(storeAddressOf(arguments));
    if (!database)
        return fail(database.error());
    if (const auto user = sql::guarded([&] { return engine::addUser(**database, name, role, *hash); }); !user)
        return fail(user.error());
    printLine(Text::tr("Added %1 with the role %2.").arg(name, roleName));
    return Exit::Done;
}

} // namespace

Verbs userVerbs() {
    return {{"user add",
             Text::tr("Add a user to an engine's store; the password is read from standard input"),
             {{"NAME", Text::tr("The name to sign in with"), Option::Kind::Required},
              {"--role", Text::tr("What the user may do"), Option::Kind::Required, engine::roleNames()},
              dataFolderOption(),
              databaseOption()},
             addStoreUser}};
}

} // namespace redrive::ctl
