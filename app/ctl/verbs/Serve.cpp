#include "app/ctl/StoreOptions.h"
#include "app/ctl/Terminal.h"
#include "app/setup/HostedEngine.h"
#include "app/setup/Logging.h"
#include "core/domain/Text.h"

#include <csignal>
#include <sys/resource.h>

namespace redrive::ctl {

namespace {

constexpr auto UsualListenAddress = "127.0.0.1:8470";

Result<server::Endpoint> endpointOf(const Arguments& arguments) {
    const QString text = arguments.text("--listen", UsualListenAddress);
    const QString certificate = arguments.text("--tls-cert");
    const QString key = arguments.text("--tls-key");
    if (certificate.isEmpty() != key.isEmpty())
        return fail(ErrorCode::InvalidInput, Text::tr("TLS needs both --tls-cert and --tls-key."));
    const QUrl url("//" + text, QUrl::StrictMode);
    if (!url.isValid() || url.host().isEmpty() || url.port() < 0 || !url.path().isEmpty())
        return fail(
            ErrorCode::InvalidInput,
            Text::tr("--listen takes an address and a port, such as %1, not \"%2\".").arg(UsualListenAddress, text));
    return server::Endpoint{url.host(), quint16(url.port()), certificate, key};
}

Result<Exit> serve(const Arguments& arguments) {
    const Result<server::Endpoint> endpoint = endpointOf(arguments);
    if (!endpoint)
        return fail(endpoint.error());
    // The usual 1,024 would run out before the limit of connections is reached.
    rlimit descriptors{};
    getrlimit(RLIMIT_NOFILE, &descriptors);
    descriptors.rlim_cur = std::max(descriptors.rlim_cur, std::min<rlim_t>(descriptors.rlim_max, 8192));
    setrlimit(RLIMIT_NOFILE, &descriptors);

    // Blocked before any thread starts, so that only sigwait sees them.
    sigset_t stopSignals;
    sigemptyset(&stopSignals);
    sigaddset(&stopSignals, SIGTERM);
    sigaddset(&stopSignals, SIGINT);
    pthread_sigmask(SIG_BLOCK, &stopSignals, nullptr);

    const engine::StoreAddress store = storeAddressOf(arguments);
    if (const auto opened = openStoreWithAdmin(store); !opened)
        return fail(opened.error());
    // Only at the start, when somebody is looking. Later, a pipe that nobody reads would stall the engine.
    echoWarnings(true);
    const auto hosted =
        HostedEngine::start({.store = store, .endpoint = *endpoint, .configurationFile = arguments.text("--config")});
    echoWarnings(false);
    if (!hosted)
        return fail(hosted.error());
    const QString url = (*hosted)->publicUrl().toString();
    qInfo("Serving %s on %s", qUtf8Printable(store.dataFolder), qUtf8Printable(url));
    printLine("listening on " + url);
    int received = 0;
    sigwait(&stopSignals, &received);
    qInfo("Stopping on signal %d", received);
    return Exit::Done;
}

} // namespace

Verbs serveVerbs() {
    return {{"serve",
             Text::tr("Run an engine until SIGTERM or Ctrl+C"),
             {dataFolderOption(),
              {"--listen", Text::tr("An address and port (%1); port 0 picks a free one. Beyond loopback it needs TLS")
                               .arg(UsualListenAddress)},
              {"--tls-cert", Text::tr("Serve HTTPS with this PEM certificate, followed by its chain")},
              {"--tls-key", Text::tr("The certificate's PEM key, without a passphrase")},
              {"--config", Text::tr("The TOML file of flows (redrive.toml in the data folder, if there is one)")},
              databaseOption()},
             serve}};
}

} // namespace redrive::ctl
