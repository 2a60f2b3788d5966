#include "core/engine/flows/Monitor.h"

#include "core/engine/flows/Adoption.h"
#include "core/engine/flows/FlowReport.h"
#include "core/engine/team/Team.h"

#include <ranges>

namespace redrive::engine::flows {

using namespace std::chrono_literals;

namespace {

constexpr auto steadyTime = std::chrono::steady_clock::now;
/// How soon work is seen that another engine has stored, or that a moved clock has made due.
constexpr Duration LongestRest = 250ms;
constexpr Duration StoppingTime = 2s;
/// How long ends may wait for others to share their commit, while their step has calls in line.
constexpr Duration LongestLinger = 20ms;
constexpr Duration LongestUnannounced = 1s;
constexpr Duration LongestInLine = 2s;
constexpr int MostCallsAStep = 8192;
constexpr int ErrandThreads = 8;

} // namespace

Monitor::Monitor(const Configuration& configuration, Writer& writer, replies::Broker& broker, Clock clock)
    : m_configuration(configuration), m_writer(writer), m_broker(broker), m_clock(std::move(clock)) {
    m_errands.setMaxThreadCount(ErrandThreads);
    for (const Flow& flow : configuration.flows) {
        for (const QString& warning : warningsOn(flow, configuration))
            qWarning("%s", qUtf8Printable(warning));
    }
    publishRoom(false);
    // No round may run without it: it holds back what a changed flow could pay twice.
    m_adopted = m_writer.writeAndWait([&](WriteScope& scope) { adoptTransactions(scope, configuration); });
    if (m_adopted && !configuration.flows.empty())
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

void Monitor::act(std::function<Answer(WriteScope&, TransactionStore&, Passage&)> work, Respond respond) {
    const auto departures = std::make_shared<std::vector<Departure>>();
    const auto unannounced = std::make_shared<std::vector<qint64>>();
    m_writer.write(
        [this, departures, unannounced, work = std::move(work)](WriteScope& scope) {
            std::unique_lock lock(m_mailbox->mutex);
            const Room room = m_mailbox->room;
            TransactionStore store(scope);
            if (m_mailbox->brisk)
                store.deferAnnouncements();
            lock.unlock();
            Passage passage(scope, store, m_configuration, room);
            const Answer answer = work(scope, store, passage);
            *departures = passage.takeDepartures();
            *unannounced = store.unannounced();
            finish(store);
            return answer;
        },
        [mailbox = m_mailbox, departures, unannounced, respond = std::move(respond)](Answer answer) {
            // If a commit that seemed to fail was stored after all, its calls fall due by `leaseOf`.
            if (!answer.failed()) {
                const std::lock_guard lock(mailbox->mutex);
                for (Departure& departure : *departures) {
                    --mailbox->room[departure.step];
                    mailbox->leaving.push_back(std::move(departure));
                }
                std::ranges::copy(*unannounced, std::back_inserter(mailbox->unannounced));
                mailbox->woken = true;
                mailbox->changed.notify_one();
            }
            respond(std::move(answer));
        });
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
        std::vector<qint64> settled;
        awaitWork(std::min(steadyTime() + rest, m_watchers->tellOverdue(steadyTime())), ended, settled);
        if (stop.stop_requested() && !leaveBy)
            leaveBy = steadyTime() + StoppingTime;
        const Room room = roomAfter(ended, leaveBy.has_value());
        const auto began = steadyTime();
        Round round;
        if (!m_writer.writeAndWait([&](WriteScope& scope) { round = runRound(scope, ended, room, began); })) {
            // The ends are kept for the next round. If this one was stored after all, its calls fall due by `leaseOf`.
            std::this_thread::sleep_for(LongestRest);
            continue;
        }
        for (const Ended& each : std::exchange(ended, {})) {
            m_calling.remove(each.departure->id);
            --m_callsAt[each.departure->step];
        }
        for (const qint64 id : round.settled)
            m_unannounced.remove(id);
        m_unannounced.removeIf([&](const auto& entry) { return entry.value() <= began; });
        send(std::move(round.departures));
        publishRoom(leaveBy.has_value());
        m_watchers->tell(settled);
        m_watchers->tell(round.settled);
        const Instant now = m_clock();
        rest = std::clamp(round.nextDue, now, now + LongestRest) - now;
    }
}

void Monitor::awaitWork(Watchers::SteadyTime until, std::vector<Ended>& ended, std::vector<qint64>& settled) {
    Mailbox& mailbox = *m_mailbox;
    std::unique_lock lock(mailbox.mutex);
    mailbox.changed.wait_until(lock, until, [&] { return mailbox.woken || !mailbox.ended.empty(); });
    mailbox.changed.wait_until(lock, std::min(until, steadyTime() + LongestLinger),
                               [&] { return mailbox.woken || mailbox.ended.size() >= mailbox.enough; });
    mailbox.woken = false;
    m_pace.advanceTo(steadyTime(), m_callsAt);
    for (Ended& each : std::exchange(mailbox.ended, {})) {
        if (each.result.delivery != CallResult::Delivery::Withdrawn)
            m_pace.count(each.departure->step);
        ended.push_back(std::move(each));
    }
    settled.swap(mailbox.settled);
    const auto announceAt = steadyTime() + LongestUnannounced;
    for (const qint64 id : std::exchange(mailbox.unannounced, {}))
        m_unannounced.insert(id, announceAt);
    std::vector<Departure> leaving = std::exchange(mailbox.leaving, {});
    lock.unlock();
    send(std::move(leaving));
}

void Monitor::publishRoom(bool stopping) {
    constexpr int BriskPace = 800;
    int inLine = 0;
    bool brisk = false;
    for (const auto& [step, calls] : m_callsAt.asKeyValueRange()) {
        inLine += std::max(0, calls - step->atOnce);
        brisk = brisk || m_pace.of(step) >= BriskPace;
    }
    Room room = roomAfter({}, stopping);
    const std::lock_guard lock(m_mailbox->mutex);
    m_mailbox->room = std::move(room);
    m_mailbox->brisk = brisk;
    m_mailbox->enough = std::max(1, inLine / 2);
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
            const int allowed = std::min(step.atOnce + m_pace.of(&step) * 3 / 4, MostCallsAStep);
            room[&step] = stopping ? 0 : allowed - m_callsAt.value(&step) + endedAt.value(&step);
        }
    }
    return room;
}

Monitor::Round Monitor::runRound(WriteScope& scope, const std::vector<Ended>& ended, const Room& room,
                                 Watchers::SteadyTime now) {
    TransactionStore store(scope);
    Passage passage(scope, store, m_configuration, room);
    for (const auto& [id, announceAt] : m_unannounced.asKeyValueRange()) {
        if (announceAt <= now)
            store.announce(id);
    }
    const auto idOf = [](const Ended& each) { return each.departure->id; };
    store.readVersions(ended | std::views::transform(idOf) | std::ranges::to<std::vector>());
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
        // If this engine has stalled since it saved the call, another may have taken it over.
        const auto leaveBy = leaving.step
                                 ? std::min(steadyTime() + LongestInLine, leaving.savedAt + Team::LongestSilence)
                                 : Watchers::SteadyTime::max();
        if (leaving.step) {
            m_calling.insert(leaving.id);
            ++m_callsAt[leaving.step];
            finish = [mailbox = m_mailbox,
                      departure = std::make_shared<Departure>(std::move(leaving))](CallResult result) {
                const std::lock_guard lock(mailbox->mutex);
                mailbox->ended.push_back({departure, std::move(result)});
                if (mailbox->ended.size() == 1 || mailbox->ended.size() >= mailbox->enough)
                    mailbox->changed.notify_one();
            };
        }
        if (HttpCall* call = std::get_if<HttpCall>(&how))
            orders.push_back({std::move(*call), std::move(finish), leaveBy});
        else if (const KafkaCall* message = std::get_if<KafkaCall>(&how))
            (*message)(m_broker, finish);
        else
            m_errands.start([errand = std::get<Errand>(how), finish] { errand(finish); });
    }
    if (!orders.empty())
        m_caller.send(std::move(orders));
}

} // namespace redrive::engine::flows
