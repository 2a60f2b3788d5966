#include "app/ctl/ServerAccess.h"

#include "app/ctl/Terminal.h"
#include "app/setup/Process.h"
#include "core/domain/Text.h"

namespace redrive::ctl {

namespace {

Result<> useEmbedded(const Arguments& arguments, ServerAccess& access) {
    for (const char* option : {"--user", "--tenant", "--sql"}) {
        if (arguments.has(option))
            return fail(ErrorCode::InvalidInput, Text::tr("%1 goes with --url.").arg(option));
    }
    auto engine = EmbeddedEngine::start(arguments.text("--data", dataHome() + "/engine"));
    if (!engine)
        return fail(engine.error());
    access.engine = std::move(*engine);
    access.options.connection = {.url = access.engine->baseUrl(), .user = access.engine->user(), .embedded = true};
    access.options.secrets.password = access.engine->password();
    return {};
}

Result<> useAddress(const Arguments& arguments, ServerAccess& access) {
    if (arguments.has("--data") || !arguments.has("--user"))
        return fail(ErrorCode::InvalidInput, Text::tr("--url needs --user, and does not go with --data."));
    client::Connection& connection = access.options.connection;
    connection.url = client::baseUrlFrom(arguments.text("--url"));
    connection.user = arguments.text("--user");
    connection.tenant = arguments.text("--tenant", connection.tenant);
    connection.sqlUrl = arguments.text("--sql");
    QString& password = access.options.secrets.password;
    password = qEnvironmentVariable("REDRIVE_PASSWORD");
    if (password.isEmpty() && hasTerminal())
        password = askSecret(Text::tr("Password for %1:").arg(connection.user));
    if (password.isEmpty())
        return fail(ErrorCode::InvalidInput,
                    Text::tr("Put the password of %1 in REDRIVE_PASSWORD.").arg(connection.user));
    return {};
}

} // namespace

Options serverOptions() {
    return {{"--url", "The server's address; the password is in REDRIVE_PASSWORD"},
            {"--user", "Who signs in"},
            {"--tenant", "The tenant, if not \"default\""},
            {"--sql", "Fineract's tenant database, read-only"},
            {"--data", "The embedded engine's store, when no server is named"},
            {"--state", "The folder of the index and the journal"}};
}

Result<ServerAccess> accessServer(const Arguments& arguments) {
    ServerAccess access;
    access.options.stateFolder = arguments.text("--state", dataHome() + "/state");
    return (arguments.has("--url") ? useAddress(arguments, access) : useEmbedded(arguments, access)).map([&] {
        return std::move(access);
    });
}

} // namespace redrive::ctl
