#include "app/ctl/StoreOptions.h"
#include "app/ctl/Terminal.h"
#include "core/domain/JsonWriter.h"
#include "core/domain/Text.h"
#include "core/engine/access/Users.h"

namespace redrive::ctl {

namespace {

engine::Role roleGiven(const Arguments& arguments) {
    return engine::Role(engine::roleNames().indexOf(arguments.text("--role")));
}

Result<QString> askForPasswordHash(const Arguments& arguments) {
    return engine::hashPassword(askSecret(Text::tr("Password for %1:").arg(arguments.text("NAME"))));
}

Result<Exit> workOnUsers(const Arguments& arguments, const std::function<Result<>(sql::Database&)>& work,
                         const QString& done = {}) {
    return openStoreWithAdmin(storeAddressOf(arguments))
        .and_then([&](const auto& database) { return sql::guarded([&] { return work(*database); }); })
        .transform([&] {
            if (!done.isEmpty())
                printLine(done);
            return Exit::Done;
        });
}

/// A mistyped folder must not become a new store.
auto onExistingStore(Result<Exit> (*run)(const Arguments&)) {
    return [run](const Arguments& arguments) -> Result<Exit> {
        if (!arguments.has("--database") && !engine::hasStore(arguments.text("--data")))
            return fail(ErrorCode::InvalidInput, Text::tr("There is no store in %1.").arg(arguments.text("--data")));
        return run(arguments);
    };
}

Result<Exit> addStoreUser(const Arguments& arguments) {
    const QString name = arguments.text("NAME");
    return askForPasswordHash(arguments).and_then([&](const QString& hash) {
        return workOnUsers(
            arguments,
            [&](sql::Database& database) {
                return engine::addUser(database, name, roleGiven(arguments), hash).transform([](const engine::User&) {
                });
            },
            Text::tr("Added %1 with the role %2.").arg(name, arguments.text("--role")));
    });
}

Result<Exit> listStoreUsers(const Arguments& arguments) {
    return workOnUsers(arguments, [&](sql::Database& database) -> Result<> {
        QList<QStringList> rows;
        JsonArray users;
        for (const engine::Account& account : engine::allAccounts(database)) {
            const QString role = engine::roleNames().at(int(account.user.role));
            rows << QStringList{account.user.name, role};
            users.add(JsonObject().add("name", account.user.name).add("role", role));
        }
        if (arguments.has("--json"))
            printJson(users.text());
        else
            printTable({Text::tr("Name"), Text::tr("Role")}, rows);
        return {};
    });
}

Result<Exit> changePassword(const Arguments& arguments) {
    const QString name = arguments.text("NAME");
    return askForPasswordHash(arguments).and_then([&](const QString& hash) {
        return workOnUsers(
            arguments, [&](sql::Database& database) { return engine::setPassword(database, name, hash); },
            Text::tr("%1 has a new password.").arg(name));
    });
}

Result<Exit> changeRole(const Arguments& arguments) {
    const QString name = arguments.text("NAME");
    return workOnUsers(
        arguments, [&](sql::Database& database) { return engine::setRole(database, name, roleGiven(arguments)); },
        Text::tr("%1 now has the role %2.").arg(name, arguments.text("--role")));
}

Result<Exit> removeStoreUser(const Arguments& arguments) {
    const QString name = arguments.text("NAME");
    return workOnUsers(
        arguments, [&](sql::Database& database) { return engine::removeUser(database, name); },
        Text::tr("Removed %1.").arg(name));
}

} // namespace

Verbs userVerbs() {
    const Option name{"NAME", Text::tr("The name to sign in with"), Option::Kind::Required};
    const Option role{"--role", Text::tr("What the user may do"), Option::Kind::Required, engine::roleNames()};
    const Option json{"--json", Text::tr("Print JSON"), Option::Kind::Flag};
    const Options store{dataFolderOption(), databaseOption()};
    return {
        {"user add", Text::tr("Add a user to an engine's store; the password is read from standard input"),
         Options{name, role} + store, addStoreUser},
        {"user list", Text::tr("List the users who can sign in with a password"), Options{json} + store,
         onExistingStore(listStoreUsers)},
        {"user password", Text::tr("Give a user a new password, read from standard input"), Options{name} + store,
         onExistingStore(changePassword)},
        {"user role", Text::tr("Give a user another role"), Options{name, role} + store, onExistingStore(changeRole)},
        {"user remove", Text::tr("Remove a user; the log keeps their name"), Options{name} + store,
         onExistingStore(removeStoreUser)}};
}

} // namespace redrive::ctl
