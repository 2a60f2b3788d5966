#include "core/engine/flows/HttpCaller.h"

#include "core/engine/store/TaskQueue.h"

#include <QFile>
#include <curl/curl.h>

#include <list>
#include <thread>
#include <unordered_map>

namespace redrive::engine::flows {

namespace {

/// One connection's worth of calls to a target, one after the other.
class Line {
public:
    explicit Line(const HttpTarget& target) {
        curl_easy_setopt(m_handle, CURLOPT_PRIVATE, this);
        curl_easy_setopt(m_handle, CURLOPT_NOSIGNAL, 1L);
        curl_easy_setopt(m_handle, CURLOPT_PROTOCOLS_STR, "http,https");
        curl_easy_setopt(m_handle, CURLOPT_HTTP_VERSION, long(CURL_HTTP_VERSION_1_1));
        curl_easy_setopt(m_handle, CURLOPT_CUSTOMREQUEST, target.method.constData());
        curl_easy_setopt(m_handle, CURLOPT_TIMEOUT_MS, long(target.timeout.count()));
        curl_easy_setopt(m_handle, CURLOPT_WRITEFUNCTION, &Line::receive);
        curl_easy_setopt(m_handle, CURLOPT_WRITEDATA, this);
        curl_easy_setopt(m_handle, CURLOPT_PREREQFUNCTION, &Line::aboutToSend);
        curl_easy_setopt(m_handle, CURLOPT_PREREQDATA, this);
        if (target.direct)
            curl_easy_setopt(m_handle, CURLOPT_PROXY, "");
        if (!target.pinnedKey.isEmpty()) {
            curl_easy_setopt(m_handle, CURLOPT_PINNEDPUBLICKEY, target.pinnedKey.constData());
            curl_easy_setopt(m_handle, CURLOPT_SSL_VERIFYPEER, 0L);
            curl_easy_setopt(m_handle, CURLOPT_SSL_VERIFYHOST, 0L);
        }
        if (!target.caFile.isEmpty())
            curl_easy_setopt(m_handle, CURLOPT_CAINFO, QFile::encodeName(target.caFile).constData());
    }
    ~Line() {
        curl_easy_cleanup(m_handle);
        curl_slist_free_all(m_headers);
    }
    Q_DISABLE_COPY_MOVE(Line)

    [[nodiscard]] CURL* handle() const { return m_handle; }
    [[nodiscard]] const HttpTarget* target() const { return m_order.call.target; }

    void prepare(HttpCaller::Order order) {
        m_order = std::move(order);
        m_left = false;
        const HttpCall& call = m_order.call;
        curl_slist_free_all(std::exchange(m_headers, curl_slist_append(nullptr, "Expect:")));
        for (const QByteArray& header : call.headers)
            m_headers = curl_slist_append(m_headers, header.constData());
        curl_easy_setopt(m_handle, CURLOPT_URL, call.url.constData());
        curl_easy_setopt(m_handle, CURLOPT_HTTPHEADER, m_headers);
        if (call.target->method != "GET") {
            curl_easy_setopt(m_handle, CURLOPT_POSTFIELDSIZE_LARGE, curl_off_t(call.body.size()));
            curl_easy_setopt(m_handle, CURLOPT_POSTFIELDS, call.body.constData());
        }
    }

    void finish(CURLcode code) {
        using enum CallResult::Delivery;
        CallResult result{.body = std::exchange(m_body, {})};
        if (code == CURLE_OK) {
            long status = 0;
            curl_off_t seconds = 0;
            curl_header* cached = nullptr;
            curl_easy_getinfo(m_handle, CURLINFO_RESPONSE_CODE, &status);
            curl_easy_getinfo(m_handle, CURLINFO_RETRY_AFTER, &seconds);
            result.status = int(status);
            result.retryAfter = std::chrono::seconds(std::clamp<curl_off_t>(seconds, 0, 86'400));
            result.replayed =
                curl_easy_header(m_handle, "x-served-from-cache", 0, CURLH_HEADER, -1, &cached) == CURLHE_OK &&
                qstricmp(cached->value, "true") == 0;
        } else {
            result = {.delivery = !m_left                            ? NotSent
                                  : code == CURLE_OPERATION_TIMEDOUT ? TimedOut
                                                                     : Lost,
                      .problem = QString::fromUtf8(curl_easy_strerror(code))};
        }
        std::exchange(m_order.finish, {})(std::move(result));
    }

private:
    static size_t receive(const char* data, size_t size, size_t count, void* self) {
        QByteArray& body = static_cast<Line*>(self)->m_body;
        body.append(data, std::min(qsizetype(size * count), HttpCaller::LargestAnswer - body.size()));
        return size * count;
    }
    static int aboutToSend(void* self, char*, char*, int, int) {
        static_cast<Line*>(self)->m_left = true;
        return CURL_PREREQFUNC_OK;
    }

    CURL* m_handle = curl_easy_init();
    curl_slist* m_headers = nullptr;
    HttpCaller::Order m_order;
    QByteArray m_body;
    bool m_left = false;
};

CURLM* newMulti() {
    curl_global_init(CURL_GLOBAL_DEFAULT);
    CURLM* multi = curl_multi_init();
    curl_multi_setopt(multi, CURLMOPT_MAXCONNECTS, 512L);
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
        std::vector<Line*> idle;
    };

    void serve(const std::stop_token& stop) {
        while (!stop.stop_requested()) {
            for (std::vector<Order>& orders : m_orders.takeWaiting(std::numeric_limits<size_t>::max())) {
                for (Order& order : orders)
                    m_lanes[order.call.target].waiting.push_back(std::move(order));
            }
            for (auto& [target, lane] : m_lanes)
                fill(*target, lane);
            int count = 0;
            curl_multi_perform(m_multi, &count);
            if (!finishEnded())
                curl_multi_poll(m_multi, nullptr, 0, 1000, nullptr);
        }
    }

    void fill(const HttpTarget& target, Lane& lane) {
        for (; !lane.waiting.empty(); lane.waiting.pop_front()) {
            if (lane.idle.empty() && std::ssize(lane.lines) >= target.atOnce) {
                if (lane.waiting.front().leaveBy > std::chrono::steady_clock::now())
                    return;
                lane.waiting.front().finish({CallResult::Delivery::Withdrawn});
                continue;
            }
            if (lane.idle.empty())
                lane.idle.push_back(&lane.lines.emplace_back(target));
            lane.idle.back()->prepare(std::move(lane.waiting.front()));
            curl_multi_add_handle(m_multi, lane.idle.back()->handle());
            lane.idle.pop_back();
        }
    }

    bool finishEnded() {
        bool any = false;
        for (int count = 0; const CURLMsg* message = curl_multi_info_read(m_multi, &count); any = true) {
            Line* line = nullptr;
            const CURLcode code = message->data.result;
            curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &line);
            curl_multi_remove_handle(m_multi, line->handle());
            line->finish(code);
            m_lanes[line->target()].idle.push_back(line);
        }
        return any;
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
