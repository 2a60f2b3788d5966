#include "core/desk/runs/Dispatcher.h"

#include "core/domain/Text.h"

#include <queue>
#include <thread>

namespace redrive::desk {

using namespace std::chrono_literals;

namespace {

/// Hands out a batch's positions in order, each only after the earlier ones on its accounts have ended.
class AccountOrder {
public:
    explicit AccountOrder(const std::vector<Outgoing>& batch) : m_waitsFor(batch.size()), m_followers(batch.size()) {
        QHash<Print, size_t> latest;
        for (size_t position = 0; position < batch.size(); ++position) {
            for (const Print account : batch[position].accounts) {
                if (account == Print::None)
                    continue;
                if (const size_t earlier = latest.value(account, position); earlier != position) {
                    m_followers[earlier].push_back(position);
                    ++m_waitsFor[position];
                }
                latest[account] = position;
            }
            if (m_waitsFor[position] == 0)
                m_free.push(position);
        }
    }

    [[nodiscard]] bool hasNext() const { return !m_free.empty(); }
    size_t takeNext() {
        const size_t position = m_free.top();
        m_free.pop();
        return position;
    }
    void ended(size_t position) {
        for (const size_t follower : m_followers[position]) {
            if (--m_waitsFor[follower] == 0)
                m_free.push(follower);
        }
    }

private:
    std::vector<int> m_waitsFor;
    std::vector<std::vector<size_t>> m_followers;
    std::priority_queue<size_t, std::vector<size_t>, std::greater<>> m_free;
};

} // namespace

Dispatcher::Dispatcher(const client::Api& api, int atOnce, double rate)
    : m_pipeline(api), m_atOnce(atOnce), m_spacing(rate > 0 ? qint64(1e9 / rate) : 0) {}

void Dispatcher::send(std::vector<Outgoing>& batch, const std::function<bool()>& mayGoOn,
                      const std::function<void(const Reply&)>& onReply) {
    const auto now = std::chrono::steady_clock::now;
    const SteadyTime staleAt = now() + 1s;
    AccountOrder order(batch);
    bool departing = true;
    while (true) {
        departing = departing && now() < staleAt && mayGoOn();
        const auto canDepart = [&] { return departing && order.hasNext() && m_pipeline.underWay() < m_atOnce; };
        while (canDepart() && now() >= m_nextDeparture) {
            const size_t position = order.takeNext();
            m_pipeline.add(position, batch[position].request);
            // Time lost to a pause is made up only for a moment, so a burst never follows one.
            m_nextDeparture = std::max(m_nextDeparture, now() - 20ms) + m_spacing;
        }
        if (m_pipeline.underWay() == 0 && !canDepart())
            return;
        const Duration untilDeparture = std::chrono::ceil<Duration>(m_nextDeparture - now());
        for (const auto& [position, answer] :
             m_pipeline.wait(canDepart() ? std::clamp(untilDeparture, 0ms, 50ms) : 50ms)) {
            const Reply& reply = batch[position].reply.emplace(replyOf(answer));
            if (reply.isFinal())
                order.ended(position);
            departing = departing && !reply.isOutage();
            onReply(reply);
        }
    }
}

Reply Dispatcher::sendAsOne(std::vector<Outgoing>& batch, const client::Request& request) {
    std::this_thread::sleep_until(m_nextDeparture);
    m_nextDeparture = std::chrono::steady_clock::now() + m_spacing * qint64(batch.size());
    m_pipeline.add(0, request);
    std::vector<client::Pipeline::Finished> finished;
    while (finished.empty())
        finished = m_pipeline.wait(50ms);
    const client::Answer& answer = finished.front().answer;
    const std::vector<Json> results = Json::parseOrMissing(answer.body)["items"].children();
    const bool itemised = answer.isOk() && results.size() == batch.size();
    Reply whole =
        itemised ? Reply{Reply::Kind::Accepted}
        : answer.isOk()
            ? Reply{Reply::Kind::Lost, {ErrorCode::OutcomeUnknown, Text::tr("The answer does not match the request.")}}
            : replyOf(answer);
    for (size_t position = 0; position < batch.size(); ++position) {
        const bool refused = itemised && results[position]["statusCode"].integer() != 202;
        batch[position].reply =
            refused ? Reply{Reply::Kind::Refused, {ErrorCode::Refused, results[position]["message"].text()}} : whole;
    }
    return whole;
}

} // namespace redrive::desk
