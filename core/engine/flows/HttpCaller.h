#pragma once

#include "core/engine/flows/Call.h"

#include <memory>
#include <vector>

namespace redrive::engine::flows {

/// Makes HTTP calls side by side on one thread, within each target's limit. It follows no redirect.
class HttpCaller {
public:
    /// Of an answer's body; the rest is dropped.
    static constexpr qsizetype LargestAnswer = 1 << 20;

    struct Order {
        HttpCall call;
        Finish finish;
        /// It ends as Withdrawn if it is still waiting for a connection then.
        std::chrono::steady_clock::time_point leaveBy = std::chrono::steady_clock::time_point::max();
    };

    HttpCaller();
    /// Drops the calls that have not ended, without finishing them.
    ~HttpCaller();
    Q_DISABLE_COPY_MOVE(HttpCaller)

    /// From any thread.
    void send(std::vector<Order> orders);

private:
    class Loop;
    std::unique_ptr<Loop> m_loop;
};

} // namespace redrive::engine::flows
