#include "app/ctl/ServerAccess.h"

#include "app/ctl/Terminal.h"
#include "app/setup/Process.h"
#include "core/domain/Text.h"

#include <QFileInfo>

namespace redrive::ctl {

namespace {

/// Refuses options that would be ignored, since the user believes that they choose the server.
Result<> checkNoAddress(const Arguments& arguments) {
    for (const Option& option : addressOptions()) {
        if (arguments.has(option.name))
            return fail(ErrorCode::InvalidInput, arguments.has("--connection")
                                                     ? Text::tr("%1 does not go with --connection.").arg(option.name)
                                                     : Text::tr("%1 goes with --url.").arg(option.name));
    }
    return {};
}

Result<ServerAccess> useEmbedded(const Arguments& arguments) {
    const QString folder = arguments.text("--data", dataHome() + "/engine");
    const bool isNew = !QFileInfo::exists(folder);
    auto engine = EmbeddedEngine::start(folder);
    if (!engine)
        return fail(engine.error());
    if (isNew && arguments.has("--data"))
        printNote(Text::tr("There was no store in %1, so this is a new and empty one.").arg(folder));
    const Login login{{.url = (*engine)->baseUrl(), .user = (*engine)->user(), .embedded = true},
                      {(*engine)->password()}};
    return ServerAccess{login, std::move(*engine)};
}

} // namespace

Options serverOptions() {
    return Options{{"--connection", "A saved connection"}} + addressOptions() +
           Options{{"--data", "The embedded engine's store, when no server is named"},
                   {"--state", "The folder of the index and the journal"}};
}

Result<ServerAccess> accessServer(const Arguments& arguments) {
    const bool saved = arguments.has("--connection");
    if (!saved && !arguments.has("--url"))
        return checkNoAddress(arguments).and_then([&] { return useEmbedded(arguments); });
    if (arguments.has("--data"))
        return fail(ErrorCode::InvalidInput, Text::tr("--data does not go with --url or --connection."));
    const auto find = [&] { return savedLogin(arguments.text("--connection")); };
    return (saved ? checkNoAddress(arguments).and_then(find) : describedLogin(arguments))
        .transform([](const Login& login) { return ServerAccess{login}; });
}

} // namespace redrive::ctl
