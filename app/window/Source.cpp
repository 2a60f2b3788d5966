#include "app/window/Source.h"

#include "app/setup/Process.h"
#include "core/client/connections/SavedConnections.h"
#include "core/engine/sample/SampleBank.h"
#include "core/engine/store/Store.h"

#include <QSettings>

namespace redrive::window {

Source sampleSource() {
    return {.dataFolder = dataHome() + "/sample"};
}

Source embeddedSource() {
    return {.dataFolder = dataHome() + "/engine"};
}

Result<OpenedSource> openSource(const Source& source, const QString& stateFolder,
                                const std::function<void(int)>& sampleProgress) {
    if (source.dataFolder == sampleSource().dataFolder && !engine::hasStore(source.dataFolder)) {
        if (const Result<> made = engine::makeSampleBank(source.dataFolder, {.progress = sampleProgress}); !made)
            return fail(made.error());
    }

    OpenedSource opened;
    desk::DeskOptions options{source.connection, source.secrets, stateFolder, source.offlineFirst};
    if (source.isEmbedded()) {
        auto engine = EmbeddedEngine::start(source.dataFolder);
        if (!engine)
            return fail(engine.error());
        opened.engine = std::move(*engine);
        options.connection = {.url = opened.engine->baseUrl(), .user = opened.engine->user(), .embedded = true};
        options.secrets.password = opened.engine->password();
    }

    auto desk = desk::Desk::open(options);
    // A server that is down leaves what was read from it before.
    if (!desk && desk.error().code == ErrorCode::Unavailable && !source.isEmbedded() &&
        !std::exchange(options.offlineFirst, true))
        desk = desk::Desk::open(options);
    if (!desk)
        return fail(desk.error());
    opened.desk = std::move(*desk);
    return desk::status(*opened.desk).transform([&](desk::Status status) {
        opened.status = std::move(status);
        return std::move(opened);
    });
}

void rememberSource(const Source& source) {
    const client::Connection& connection = source.connection;
    QSettings().setValue("source/last", QVariantMap{{"data", source.dataFolder},
                                                    {"name", connection.name},
                                                    {"trustedKey", connection.pinnedKey},
                                                    {"url", connection.url.toString(QUrl::RemovePassword)},
                                                    {"tenant", connection.tenant},
                                                    {"user", connection.user},
                                                    {"sql", connection.sqlUrl.toString(QUrl::RemovePassword)},
                                                    {"team", connection.teamUrl.toString(QUrl::RemovePassword)}});
}

std::optional<Source> lastSource() {
    const QVariantMap last = QSettings().value("source/last").toMap();
    if (const QString name = last["name"].toString(); !name.isEmpty()) {
        const Result<client::Connection> saved = client::SavedConnections().find(name);
        return saved ? std::optional(Source{.connection = *saved}) : std::nullopt;
    }
    const Source source{.dataFolder = last["data"].toString(),
                        .connection = {.url = last["url"].toString(),
                                       .tenant = last["tenant"].toString(),
                                       .user = last["user"].toString(),
                                       .pinnedKey = last["trustedKey"].toString(),
                                       .sqlUrl = last["sql"].toString(),
                                       .teamUrl = last["team"].toString()}};
    // A store that was deleted is not made anew unasked.
    const bool usable = source.isEmbedded() ? engine::hasStore(source.dataFolder) : !source.connection.url.isEmpty();
    return usable ? std::optional(source) : std::nullopt;
}

} // namespace redrive::window
