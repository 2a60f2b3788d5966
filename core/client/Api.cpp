#include "core/client/Api.h"

#include "core/client/Transfer.h"
#include "core/domain/ApiError.h"
#include "core/domain/Text.h"

#include <unordered_map>

namespace redrive::client {

Error Answer::error() const {
    if (delivery != Delivery::Answered)
        return problem;
    const ApiError refusal = ApiError::fromAnswer(status, body);
    if (status == 401)
        return {ErrorCode::SignIn, Text::tr("The server refused the sign-in. Check the user name and password.")};
    if (status >= 300 && status < 400)
        return {ErrorCode::Unavailable,
                Text::tr("The server redirects elsewhere (%1). Connect to its final address.").arg(status)};
    if (status == 408 || status == 429 || status > 500)
        return {ErrorCode::Unavailable,
                Text::tr("The server is unavailable (%1). %2").arg(QString::number(status), refusal.summary())};
    if (status == 405 && refusal.code == "error.msg.invalid.instance.type")
        return {ErrorCode::Refused, Text::tr("This node of the server does not do that: it is read-only, or does not "
                                             "manage jobs. Connect to another node.")};
    if (refusal.code == "error.msg.not.authorized")
        return {ErrorCode::NoPermission, refusal.summary()};
    return {status == 404 ? ErrorCode::NotFound : ErrorCode::Refused, refusal.summary()};
}

Result<std::unique_ptr<Api>> Api::make(Connection connection, Secrets secrets) {
    if (const Result<> sound = check(connection); !sound)
        return fail(sound.error());
    if (!isHeaderValue(secrets.password + secrets.twoFactorToken))
        return fail(ErrorCode::InvalidInput, Text::tr("A password or token cannot hold a line break."));
    return std::unique_ptr<Api>(new Api(std::move(connection), std::move(secrets)));
}

Api::Api(Connection connection, Secrets secrets) : m_connection(std::move(connection)), m_secrets(std::move(secrets)) {}

Api::~Api() = default;

Answer Api::send(const Request& request) {
    std::unique_ptr<Transfer> transfer;
    if (const std::lock_guard lock(m_mutex); !m_idle.empty()) {
        transfer = std::move(m_idle.back());
        m_idle.pop_back();
    } else {
        transfer = std::make_unique<Transfer>(*this);
    }
    transfer->begin(request);
    Answer answer = transfer->finish(curl_easy_perform(transfer->handle()));
    const std::lock_guard lock(m_mutex);
    m_idle.push_back(std::move(transfer));
    return answer;
}

Result<Json> Api::call(const Request& request) {
    const Answer answer = send(request);
    if (!answer.isOk())
        return fail(answer.error());
    return Json::parse(answer.body).transform_error([&](const Error&) {
        return Error{
            ErrorCode::Unavailable,
            Text::tr("%1 does not answer in JSON. Is that the address of the API?").arg(m_connection.url.toString())};
    });
}

struct Pipeline::State {
    struct Active {
        size_t tag = 0;
        std::unique_ptr<Transfer> transfer;
    };
    const Api& api;
    CURLM* multi = curl_multi_init();
    std::unordered_map<CURL*, Active> active;
    std::vector<std::unique_ptr<Transfer>> idle;
};

Pipeline::Pipeline(const Api& api) : m_state(new State{api}) {
    curl_multi_setopt(m_state->multi, CURLMOPT_MAXCONNECTS, 128L);
}

Pipeline::~Pipeline() {
    for (const auto& [handle, active] : m_state->active)
        curl_multi_remove_handle(m_state->multi, handle);
    curl_multi_cleanup(m_state->multi);
}

void Pipeline::add(size_t tag, const Request& request) {
    if (m_state->idle.empty())
        m_state->idle.push_back(std::make_unique<Transfer>(m_state->api));
    std::unique_ptr<Transfer> transfer = std::move(m_state->idle.back());
    m_state->idle.pop_back();
    transfer->begin(request);
    CURL* handle = transfer->handle();
    curl_multi_add_handle(m_state->multi, handle);
    m_state->active[handle] = {tag, std::move(transfer)};
}

int Pipeline::underWay() const {
    return int(m_state->active.size());
}

std::vector<Pipeline::Finished> Pipeline::wait(Duration longest) {
    int count = 0;
    curl_multi_poll(m_state->multi, nullptr, 0, int(longest.count()), nullptr);
    curl_multi_perform(m_state->multi, &count);
    std::vector<Finished> finished;
    while (const CURLMsg* message = curl_multi_info_read(m_state->multi, &count)) {
        State::Active done = std::move(m_state->active.extract(message->easy_handle).mapped());
        finished.push_back({done.tag, done.transfer->finish(message->data.result)});
        curl_multi_remove_handle(m_state->multi, done.transfer->handle());
        m_state->idle.push_back(std::move(done.transfer));
    }
    return finished;
}

} // namespace redrive::client
