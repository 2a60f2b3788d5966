#include "app/setup/EmbeddedEngine.h"

#include "app/setup/HostedEngine.h"

#include <QDeadlineTimer>

#include <thread>

namespace redrive {

using namespace std::chrono_literals;

struct EmbeddedEngine::State {
    LocalAccess access;
    std::unique_ptr<HostedEngine> hosted;
    std::jthread successor;

    void takeOverWhenFree(const QString& dataFolder, const std::stop_token& stop) {
        const server::Endpoint endpoint{access.baseUrl.host(), quint16(access.baseUrl.port())};
        for (; !stop.stop_requested(); std::this_thread::sleep_for(50ms)) {
            if (HostedEngine::find(dataFolder))
                continue;
            auto started = HostedEngine::start({{dataFolder}, endpoint, true, access.secret});
            if (started)
                hosted = std::move(*started);
            else if (started.error().code == ErrorCode::Conflict)
                continue;
            else
                qWarning("Cannot take over the engine. %s", qUtf8Printable(started.error().message));
            return;
        }
    }
};

EmbeddedEngine::EmbeddedEngine() : m_state(std::make_unique<State>()) {}

EmbeddedEngine::~EmbeddedEngine() = default;

Result<std::unique_ptr<EmbeddedEngine>> EmbeddedEngine::start(const QString& dataFolder) {
    std::unique_ptr<EmbeddedEngine> engine(new EmbeddedEngine);
    State& state = *engine->m_state;
    // An engine that holds the folder and cannot be reached is starting or stopping.
    for (const QDeadlineTimer patience(30s);; std::this_thread::sleep_for(20ms)) {
        auto hosted = HostedEngine::start({.store = {dataFolder}, .embedded = true});
        if (hosted) {
            state.hosted = std::move(*hosted);
            state.access = state.hosted->access();
            return engine;
        }
        if (hosted.error().code != ErrorCode::Conflict || patience.hasExpired())
            return fail(hosted.error());
        if (const std::optional<LocalAccess> access = HostedEngine::find(dataFolder)) {
            state.access = *access;
            // A stopped `serve` is left free to start again.
            if (access->embedded)
                state.successor = std::jthread(
                    [&state, dataFolder](const std::stop_token& stop) { state.takeOverWhenFree(dataFolder, stop); });
            return engine;
        }
    }
}

QUrl EmbeddedEngine::baseUrl() const {
    return m_state->access.baseUrl;
}

QString EmbeddedEngine::user() const {
    return m_state->access.user;
}

QString EmbeddedEngine::password() const {
    return m_state->access.secret;
}

} // namespace redrive
