#include "core/engine/flows/HttpCaller.h"

#include "core/engine/flows/http/Line.h"
#include "core/engine/store/TaskQueue.h"

#include <list>
#include <sched.h>
#include <thread>
#include <unordered_map>

namespace redrive::engine::flows {

namespace {

CURLM* newMulti() {
    curl_global_init(CURL_GLOBAL_DEFAULT);
    CURLM* multi = curl_multi_init();
    // Each line closes its own connection.
    curl_multi_setopt(multi, CURLMOPT_MAXCONNECTS, long(std::numeric_limits<int>::max()));
    return multi;
}

} // namespace

class HttpCaller::Loop {
public:
    Loop() = default;
    ~Loop() {
        m_thread.request_stop();
        curl_multi_wakeup(m_multi);
        m_thread.join();
        m_lanes.clear();
        curl_multi_cleanup(m_multi);
    }
    Q_DISABLE_COPY_MOVE(Loop)

    void send(std::vector<Order> orders) {
        m_orders.push(std::move(orders));
        curl_multi_wakeup(m_multi);
    }

private:
    struct Lane {
        std::deque<Order> waiting;
        std::list<Line> lines;
    };

    void serve(const std::stop_token& stop) {
        // On a busy machine it then takes many answers at each turn, and does not interrupt the writer for each.
        const sched_param usual{};
        sched_setscheduler(0, SCHED_BATCH, &usual);
        while (!stop.stop_requested()) {
            for (std::vector<Order>& orders : m_orders.takeWaiting(std::numeric_limits<size_t>::max())) {
                for (Order& order : orders)
                    m_lanes[order.call.target].waiting.push_back(std::move(order));
            }
            const auto now = std::chrono::steady_clock::now();
            for (auto& [target, lane] : m_lanes)
                fill(*target, lane, now);
            awaitLines(now);
        }
    }

    void fill(const HttpTarget& target, Lane& lane, Line::SteadyTime now) {
        for (auto line = lane.lines.begin(); !lane.waiting.empty(); lane.waiting.pop_front()) {
            line = std::find_if(line, lane.lines.end(), std::mem_fn(&Line::isIdle));
            if (line == lane.lines.end() && std::ssize(lane.lines) < target.atOnce)
                line = lane.lines.emplace(line, m_multi, target);
            if (lane.waiting.front().leaveBy < now)
                lane.waiting.front().finish({CallResult::Delivery::Withdrawn});
            else if (line != lane.lines.end())
                line->start(std::move(lane.waiting.front()), now);
            else
                return;
        }
    }

    /// Waits until a line can go on, and lets it.
    void awaitLines(Line::SteadyTime now) {
        std::vector<Line*> watched;
        std::vector<curl_waitfd> sockets;
        bool connecting = false;
        auto until = now + std::chrono::seconds(1);
        for (auto& [target, lane] : m_lanes) {
            for (Line& line : lane.lines) {
                until = std::min(until, line.deadline());
                if (line.deadline() <= now)
                    line.timeOut();
                connecting = connecting || line.isConnecting();
                if (const std::optional<curl_waitfd> socket = line.interest()) {
                    watched.push_back(&line);
                    sockets.push_back(*socket);
                }
            }
        }
        const auto wait = std::max(std::chrono::ceil<Duration>(until - now), Duration{});
        curl_multi_poll(m_multi, sockets.data(), unsigned(sockets.size()), int(wait.count()), nullptr);
        for (size_t place = 0; place < sockets.size(); ++place) {
            if (sockets[place].revents != 0)
                watched[place]->proceed();
        }
        if (connecting)
            advanceConnecting();
    }

    void advanceConnecting() {
        int count = 0;
        curl_multi_perform(m_multi, &count);
        while (const CURLMsg* message = curl_multi_info_read(m_multi, &count)) {
            Line* line = nullptr;
            curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &line);
            line->connected(message->data.result);
        }
    }

    CURLM* m_multi = newMulti();
    TaskQueue<std::vector<Order>> m_orders;
    std::unordered_map<const HttpTarget*, Lane> m_lanes;
    std::jthread m_thread{[this](const std::stop_token& stop) { serve(stop); }};
};

HttpCaller::HttpCaller() : m_loop(std::make_unique<Loop>()) {}

HttpCaller::~HttpCaller() = default;

void HttpCaller::send(std::vector<Order> orders) {
    m_loop->send(std::move(orders));
}

} // namespace redrive::engine::flows
