#pragma once

#include "core/desk/runs/Reply.h"
#include "core/desk/runs/RunStore.h"

namespace redrive::desk {

/// A claimed item: stored as sent, and about to leave.
struct Outgoing {
    StoredItem item;
    client::Request request;
    QString caseId;
    std::array<Print, 2> accounts{};
    std::optional<Reply> reply; ///< Nothing if it never left.
};

/// Sends batches of requests side by side, at a limited rate, and one after the other on each account.
class Dispatcher {
public:
    using SteadyTime = std::chrono::steady_clock::time_point;

    Dispatcher(const client::Api& api, int atOnce, double rate);

    /// When the rate lets the next request leave.
    [[nodiscard]] SteadyTime nextDeparture() const { return m_nextDeparture; }

    /// Returns once all that left have their replies. No more leave after an outage, after `mayGoOn` says no, or once
    /// the look that cleared the batch is a second old.
    void send(std::vector<Outgoing>& batch, const std::function<bool()>& mayGoOn,
              const std::function<void(const Reply&)>& onReply);
    /// Sends the whole batch as `request`, and gives each item its reply. Returns the reply to the request itself.
    Reply sendAsOne(std::vector<Outgoing>& batch, const client::Request& request);

private:
    client::Pipeline m_pipeline;
    int m_atOnce;
    std::chrono::nanoseconds m_spacing;
    SteadyTime m_nextDeparture;
};

} // namespace redrive::desk
