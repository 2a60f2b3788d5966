#pragma once

#include "core/client/Connection.h"
#include "core/domain/Json.h"
#include "core/domain/Time.h"

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

namespace redrive::client {

struct Request {
    QByteArray method = "GET";
    QString path; ///< Below the base address, with its query, percent-encoded.
    QByteArray body;
    QString key;
    /// False where the server ignores keys: the request then leaves once at most, on a connection of its own.
    bool repeatable = true;
    Duration timeout = std::chrono::seconds(60);
};

struct Answer {
    enum class Delivery {
        Answered,
        NotSent,  ///< The server cannot have seen the request.
        NoAnswer, ///< It may have.
    };
    Delivery delivery = Delivery::NotSent;
    Error problem; ///< Why there is no answer.
    int status = 0;
    QByteArray body;
    bool replayed = false; ///< The stored answer of an earlier request under the same key.
    std::optional<Instant> serverTime;

    [[nodiscard]] bool isOk() const { return status >= 200 && status < 300; }
    /// For anything but a 2xx: what went wrong, in words for the user.
    [[nodiscard]] Error error() const;
};

class Transfer;

/// Calls one server. Any thread may use it, and calls block. Redirects are never followed.
class Api {
public:
    /// Refuses an address or a header that is not safe to use.
    [[nodiscard]] static Result<std::unique_ptr<Api>> make(Connection connection, Secrets secrets);
    ~Api();
    Q_DISABLE_COPY_MOVE(Api)

    [[nodiscard]] const Connection& connection() const { return m_connection; }
    [[nodiscard]] const Secrets& secrets() const { return m_secrets; }

    [[nodiscard]] Answer send(const Request& request);
    /// The JSON of a 2xx answer.
    [[nodiscard]] Result<Json> call(const Request& request);
    [[nodiscard]] Result<Json> get(const QString& path) { return call({.path = path}); }

    /// Ends the calls under way within a second, and fails later ones. For closing down.
    void abort() { m_aborted = true; }

private:
    friend class Transfer;
    Api(Connection connection, Secrets secrets);

    Connection m_connection;
    Secrets m_secrets;
    std::atomic<bool> m_aborted = false;
    std::mutex m_mutex;
    std::vector<std::unique_ptr<Transfer>> m_idle;
};

/// Many requests under way at once, from one thread.
class Pipeline {
public:
    struct Finished {
        size_t tag = 0;
        Answer answer;
    };

    explicit Pipeline(const Api& api);
    ~Pipeline();
    Q_DISABLE_COPY_MOVE(Pipeline)

    void add(size_t tag, const Request& request);
    [[nodiscard]] int underWay() const;
    /// Whatever has finished, after waiting up to `longest` for something to happen.
    [[nodiscard]] std::vector<Finished> wait(Duration longest);

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace redrive::client
