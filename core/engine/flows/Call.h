#pragma once

#include "core/domain/Time.h"

#include <QByteArrayList>

#include <functional>
#include <variant>

namespace redrive::engine::replies {
class Broker;
}

namespace redrive::engine::flows {

struct CallResult {
    enum class Delivery {
        Answered,
        NotSent,   ///< It cannot have reached the target.
        Lost,      ///< The connection broke with no answer.
        TimedOut,  ///< It left, and no answer came in time.
        Withdrawn, ///< It waited too long for a connection, and never left. No task sees this.
    };
    Delivery delivery = Delivery::Answered;
    int status = 0;
    QByteArray body;
    /// Whether the target says that it served this from its cache.
    bool replayed = false;
    /// A kept connection closed under the call, and it went again. The first may have had its effect.
    bool sentTwice = false;
    /// The Retry-After header.
    Duration retryAfter{};
    /// Why there is no answer.
    QString problem;
};

/// Called once, on any thread.
using Finish = std::function<void(CallResult)>;

/// What all calls to one target share. Each target has its own connections, so a slow one holds up no other.
struct HttpTarget {
    QByteArray method = "POST";
    Duration timeout = std::chrono::seconds(30);
    int atOnce = 32;
    /// Whether to pass by any proxy that the environment names.
    bool direct = false;
    QString caFile;
    /// "sha256//…": trust the server with this public key alone, whatever its certificate says.
    QByteArray pinnedKey;
};

struct HttpCall {
    /// Outlives the caller.
    const HttpTarget* target = nullptr;
    QByteArray url;
    /// "Name: value"
    QByteArrayList headers;
    QByteArray body;
};

/// Any other way out of the engine. It starts on a pool thread, where it may block, and may finish later elsewhere.
using Errand = std::function<void(Finish)>;

/// Goes through the engine's link to Kafka, and must not block.
using KafkaCall = std::function<void(replies::Broker&, const Finish&)>;

/// Leaves only after the transaction, with its key, is durable.
struct Call {
    /// For the history, with no secret in it: "POST https://bank.example/accounts/7".
    QString shown;
    std::variant<HttpCall, Errand, KafkaCall> how;
};

} // namespace redrive::engine::flows
