#include "core/engine/flows/Monitor.h"

#include "core/engine/flows/FlowReport.h"

namespace redrive::engine::flows {

using namespace std::chrono_literals;

namespace {

constexpr auto steadyTime = std::chrono::steady_clock::now;
/// How soon work is seen that another engine has stored, or that a moved clock has made due.
constexpr Duration LongestRest = 250ms;
constexpr Duration StoppingTime = 2s;
constexpr int MostCallsAStep = 4096;
constexpr int ErrandThreads = 8;

} // namespace

Monitor::Monitor(const Configuration& configuration, Writer& writer, replies::Broker& broker, Clock clock)
    : m_configuration(configuration), m_writer(writer), m_broker(broker), m_clock(std::move(clock)) {
    m_errands.setMaxThreadCount(ErrandThreads);
    for (const Flow& flow : configuration.flows) {
        for (const QString& warning : warningsOn(flow, configuration))
            qWarning("%s", qUtf8Printable(warning));
    }
    // Queued before any round, and before any request.
    m_writer.write(
        [&configuration](WriteScope& scope) {
            adoptTransactions(scope, configuration);
            return Answer{};
        },
        [](const Answer&) {});
    if (!configuration.flows.empty())
        m_thread = std::jthread([this](const std::stop_token& stop) { serve(stop); });
}

Monitor::~Monitor() {
    m_thread.request_stop();
    wake();
    m_thread = {};
    m_errands.clear();
    m_watchers->close();
}

qint64 Monitor::start(WriteScope& scope, const Flow& flow, std::span<const Input> inputs) {
    TransactionStore store(scope);
    const qint64 first = store.start(flow, inputs);
    finish(store);
    return first;
}

bool Monitor::resume(WriteScope& scope, qint64 id, const QString& step) {
    TransactionStore store(scope);
    const bool resumed = store.resume(id, step);
    finish(store);
    return resumed;
}

void Monitor::finish(TransactionStore& store) {
    store.flush();
    if (!m_configuration.flows.empty()) {
        const std::lock_guard lock(m_mailbox->mutex);
        std::ranges::copy(store.settled(), std::back_inserter(m_mailbox->settled));
    }
    wake();
}

void Monitor::wake() {
    const std::lock_guard lock(m_mailbox->mutex);
    m_mailbox->woken = true;
    m_mailbox->changed.notify_one();
}

void Monitor::serve(const std::stop_token& stop) {
    std::vector<Ended> ended;
    std::optional<Watchers::SteadyTime> leaveBy;
    for (Duration rest{}; !leaveBy || (!m_calling.isEmpty() && steadyTime() < *leaveBy);) {
        const auto until = std::min(steadyTime() + rest, m_watchers->tellOverdue(steadyTime()));
        std::vector<qint64> settled;
        {
            std::unique_lock lock(m_mailbox->mutex);
            m_mailbox->changed.wait_until(lock, until, [&] { return m_mailbox->woken || !m_mailbox->ended.empty(); });
            m_mailbox->woken = false;
            std::ranges::move(std::exchange(m_mailbox->ended, {}), std::back_inserter(ended));
            settled.swap(m_mailbox->settled);
        }
        if (stop.stop_requested() && !leaveBy)
            leaveBy = steadyTime() + StoppingTime;
        const Room room = roomAfter(ended, leaveBy.has_value());
        Round round;
        if (!m_writer.writeAndWait([&](WriteScope& scope) { round = runRound(scope, ended, room); })) {
            // The ends are kept for the next round. If this one was stored after all, its calls fall due by lease.
            std::this_thread::sleep_for(LongestRest);
            continue;
        }
        for (const Ended& each : std::exchange(ended, {})) {
            m_calling.remove(each.departure->transaction.id);
            --m_callsAt[each.departure->step];
        }
        send(std::move(round.departures));
        m_watchers->tell(settled);
        m_watchers->tell(round.settled);
        const Instant now = m_clock();
        rest = std::clamp(round.nextDue, now, now + LongestRest) - now;
    }
}

Room Monitor::roomAfter(const std::vector<Ended>& ended, bool stopping) const {
    QHash<const Step*, int> endedAt;
    for (const Ended& each : ended)
        ++endedAt[each.departure->step];
    Room room;
    for (const Flow& flow : m_configuration.flows) {
        for (const Step& step : flow.steps) {
            // A quick target earns a longer line, which keeps it busy during a commit. A slow one gets none, so that
            // its transactions stay where an operator can reach them.
            const int allowed = std::min(step.atOnce + 3 * endedAt.value(&step), MostCallsAStep);
            room[&step] = stopping ? 0 : allowed - m_callsAt.value(&step) + endedAt.value(&step);
        }
    }
    return room;
}

Monitor::Round Monitor::runRound(WriteScope& scope, const std::vector<Ended>& ended, const Room& room) {
    TransactionStore store(scope);
    Passage passage(scope, store, m_configuration, room);
    for (const Ended& each : ended)
        passage.answer(*each.departure, each.result);
    for (const Flow& flow : m_configuration.flows) {
        for (const Step& step : flow.steps) {
            for (Transaction& due : store.due(flow, step, std::max(passage.roomAt(step), 0))) {
                if (due.phase == Phase::Calling && m_calling.contains(due.id))
                    store.extendLease(due.id, scope.now() + leaseOf(step));
                else
                    passage.collect(std::move(due));
            }
        }
    }
    Round round{passage.takeDepartures(), store.settled()};
    for (const Flow& flow : m_configuration.flows) {
        // A step with no room is looked at again when one of its calls ends.
        for (const Step& step : flow.steps) {
            if (passage.roomAt(step) > 0)
                round.nextDue = std::min(round.nextDue, store.nextDue(flow, step).value_or(Instant::max()));
        }
    }
    store.flush();
    return round;
}

void Monitor::send(std::vector<Departure> departures) {
    std::vector<HttpCaller::Order> orders;
    for (Departure& leaving : departures) {
        auto how = std::move(leaving.call.how);
        Finish finish = [](const CallResult&) {};
        if (leaving.step) {
            m_calling.insert(leaving.transaction.id);
            ++m_callsAt[leaving.step];
            finish = [mailbox = m_mailbox,
                      departure = std::make_shared<const Departure>(std::move(leaving))](CallResult result) {
                const std::lock_guard lock(mailbox->mutex);
                mailbox->ended.push_back({departure, std::move(result)});
                mailbox->changed.notify_one();
            };
        }
        if (HttpCall* call = std::get_if<HttpCall>(&how))
            orders.push_back({std::move(*call), std::move(finish)});
        else if (const KafkaCall* message = std::get_if<KafkaCall>(&how))
            (*message)(m_broker, finish);
        else
            m_errands.start([errand = std::get<Errand>(how), finish] { errand(finish); });
    }
    if (!orders.empty())
        m_caller.send(std::move(orders));
}

} // namespace redrive::engine::flows
