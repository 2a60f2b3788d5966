#pragma once

#include "core/domain/ApiError.h"
#include "core/domain/Result.h"

#include <expected>
#include <functional>
#include <future>

namespace redrive::engine {

/// A value, or the refusal that the caller gets instead.
template <class T = void> using Outcome = std::expected<T, ApiError>;

[[nodiscard]] inline std::unexpected<ApiError> refuse(ApiError error) {
    return std::unexpected(std::move(error));
}

/// A status and a JSON body. The command log stores it, so that a key can replay it.
struct Answer {
    int status = 200;
    QByteArray body;
    bool replayed = false;
    /// The Location header, if any.
    QByteArray location;
    const char* type = "application/json";

    [[nodiscard]] static Answer of(const ApiError& error) { return {error.status, error.envelope()}; }
    [[nodiscard]] static Answer of(const Outcome<QByteArray>& body) {
        return body ? Answer{200, *body} : of(body.error());
    }
    [[nodiscard]] bool failed() const { return status >= 400; }
};

/// Called once, on any thread.
using Respond = std::function<void(Answer)>;

/// Hands `start` a Respond, and blocks until that is called.
inline Answer awaitAnswer(const std::function<void(Respond)>& start) {
    const auto promise = std::make_shared<std::promise<Answer>>();
    std::future<Answer> future = promise->get_future();
    start([promise](Answer answer) { promise->set_value(std::move(answer)); });
    return future.get();
}

/// The same for work on the store that has no answer but its failure.
[[nodiscard]] inline Result<> awaitStored(const std::function<void(Respond)>& start) {
    if (const Answer answer = awaitAnswer(start); answer.failed())
        return fail(ErrorCode::Storage, ApiError::fromAnswer(answer.status, answer.body).summary());
    return {};
}

[[nodiscard]] inline ApiError unavailable(const QString& reason) {
    return ApiError::plain(503, {"error.msg.platform.service.unavailable", reason});
}

} // namespace redrive::engine
