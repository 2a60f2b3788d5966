#include "app/setup/HostedEngine.h"

#include "core/domain/PrivateFiles.h"
#include "core/engine/access/Users.h"
#include "core/server/Server.h"

#include <QFile>

#include <pwd.h>
#include <unistd.h>

namespace redrive {

namespace {

QString accessFileIn(const QString& dataFolder) {
    return dataFolder + "/local-access.json";
}

QString systemUserName() {
    passwd entry{};
    passwd* found = nullptr;
    std::array<char, 4096> strings{};
    getpwuid_r(getuid(), &entry, strings.data(), strings.size(), &found);
    return found ? QString::fromLocal8Bit(found->pw_name) : QString{};
}

Result<engine::Configuration> configurationFor(const HostedEngine::Options& options) {
    if (!options.configurationFile.isEmpty())
        return engine::readConfiguration(options.configurationFile);
    const QString usual = engine::usualConfigurationFile(options.store.dataFolder);
    return QFile::exists(usual) ? engine::readConfiguration(usual) : engine::Configuration{.unknown = options.embedded};
}

Result<QString> admitLocalUser(engine::Engine& engine, const QString& secret) {
    engine::User user;
    return engine.writer()
        .writeAndWait([&](engine::WriteScope& scope) { user = engine::localUser(scope.database(), systemUserName()); })
        .transform([&] {
            engine.signIn().admit(user, secret);
            return user.name;
        });
}

} // namespace

HostedEngine::HostedEngine() = default;

HostedEngine::~HostedEngine() {
    if (m_accessLock)
        QFile::remove(m_accessFile);
}

Result<std::unique_ptr<HostedEngine>> HostedEngine::start(const Options& options) {
    auto engine = configurationFor(options).and_then([&](engine::Configuration configuration) {
        return engine::Engine::open(options.store, systemNow, std::move(configuration));
    });
    if (!engine)
        return fail(engine.error());
    const QString secret = options.secret.isEmpty() ? engine::newSecret() : options.secret;
    const Result<QString> user = admitLocalUser(**engine, secret);
    auto server =
        user.and_then([&](const QString&) { return server::Server::start(std::move(*engine), options.endpoint); });
    if (!server)
        return fail(server.error());

    std::unique_ptr<HostedEngine> hosted(new HostedEngine);
    hosted->m_server = std::move(*server);
    hosted->m_access = {hosted->m_server->localUrl(), *user, secret, options.embedded};
    hosted->m_accessFile = accessFileIn(options.store.dataFolder);
    const JsonObject note = JsonObject()
                                .add("url", hosted->m_access.baseUrl.toString())
                                .add("user", *user)
                                .add("secret", secret)
                                .add("embedded", options.embedded);
    // The lock tells this file from one that a killed engine left behind.
    auto lock = writePrivateFile(hosted->m_accessFile, note.text()).and_then([&] {
        return engine::FileLock::take(hosted->m_accessFile, engine::FileLock::IfHeld::Wait);
    });
    if (!lock)
        return fail(lock.error());
    hosted->m_accessLock = std::move(*lock);
    return hosted;
}

QUrl HostedEngine::publicUrl() const {
    return m_server->baseUrl();
}

std::optional<LocalAccess> HostedEngine::find(const QString& dataFolder) {
    const QString file = accessFileIn(dataFolder);
    if (!engine::FileLock::isHeld(file))
        return std::nullopt;
    const Json note = Json::parseOrMissing(readFile(file).value_or(QByteArray{}));
    if (!note.isObject())
        return std::nullopt;
    return LocalAccess{note["url"].text(), note["user"].text(), note["secret"].text(),
                       note["embedded"].boolean() == true};
}

} // namespace redrive
