#include "core/domain/Text.h"
#include "core/engine/config/Configuration.h"
#include "core/engine/replies/Health.h"

#include <QFile>
#include <curl/curl.h>

namespace redrive::engine::replies {

namespace {

constexpr long ConnectingMs = 3000;

struct TargetProbe {
    const flows::HttpTarget* target = nullptr;
    QStringList steps;
    std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle{curl_easy_init(), curl_easy_cleanup};
    CURLcode result = CURLE_OPERATION_TIMEDOUT;
};
/// By scheme, host and port.
using TargetProbes = std::map<QString, TargetProbe>;

TargetProbes probesFor(const Configuration& configuration) {
    TargetProbes probes;
    for (const flows::Flow& flow : configuration.flows) {
        for (const flows::Step& step : flow.steps) {
            for (const flows::HttpCall& call : step.task->destinations()) {
                const QUrl url(QString::fromUtf8(call.url));
                TargetProbe& probe = probes[url.toString(QUrl::RemoveUserInfo | QUrl::RemovePath | QUrl::RemoveQuery |
                                                         QUrl::RemoveFragment)];
                probe.target = call.target;
                probe.steps << flow.name + '/' + step.name;
                probe.steps.removeDuplicates();
            }
        }
    }
    return probes;
}

void connectToAll(TargetProbes& probes, const std::stop_token& stop) {
    const std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> multi(curl_multi_init(), curl_multi_cleanup);
    for (auto& [origin, probe] : probes) {
        CURL* handle = probe.handle.get();
        curl_easy_setopt(handle, CURLOPT_URL, qUtf8Printable(origin));
        curl_easy_setopt(handle, CURLOPT_PRIVATE, &probe);
        curl_easy_setopt(handle, CURLOPT_CONNECT_ONLY, 1L);
        curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
        curl_easy_setopt(handle, CURLOPT_TIMEOUT_MS, ConnectingMs);
        if (probe.target->direct)
            curl_easy_setopt(handle, CURLOPT_PROXY, "");
        if (!probe.target->caFile.isEmpty())
            curl_easy_setopt(handle, CURLOPT_CAINFO, QFile::encodeName(probe.target->caFile).constData());
        curl_multi_add_handle(multi.get(), handle);
    }
    int running = 0;
    while (curl_multi_perform(multi.get(), &running) == CURLM_OK && running > 0 && !stop.stop_requested())
        curl_multi_poll(multi.get(), nullptr, 0, 100, nullptr);
    while (const CURLMsg* message = curl_multi_info_read(multi.get(), &running)) {
        TargetProbe* probe = nullptr;
        curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &probe);
        probe->result = message->data.result;
    }
    for (const auto& [origin, probe] : probes)
        curl_multi_remove_handle(multi.get(), probe.handle.get());
}

} // namespace

HealthChecks checkTargets(const Configuration& configuration, const std::stop_token& stop) {
    TargetProbes probes = probesFor(configuration);
    connectToAll(probes, stop);
    HealthChecks checks;
    for (const auto& [origin, probe] : probes) {
        const QString steps = probe.steps.join(", ");
        if (probe.result == CURLE_OK)
            checks.push_back(
                {"target", origin, HealthCheck::Level::Ok, Text::tr("Takes connections for %1").arg(steps)});
        else
            checks.push_back(
                {"target",
                 origin,
                 HealthCheck::Level::Failed,
                 Text::tr("%1, so %2 would fail.").arg(QString::fromUtf8(curl_easy_strerror(probe.result)), steps),
                 {},
                 Text::tr("Start the service, or correct the step's url.")});
    }
    return checks;
}

} // namespace redrive::engine::replies
