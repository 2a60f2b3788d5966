#include "core/desk/runs/Runner.h"

#include "core/desk/Desk.h"
#include "core/desk/index/Index.h"
#include "core/desk/runs/Claim.h"
#include "core/desk/runs/RunBook.h"
#include "core/domain/Text.h"

#include <thread>

namespace redrive::desk {

using namespace std::chrono_literals;

namespace {

constexpr auto steadyNow = std::chrono::steady_clock::now;
constexpr size_t LargestBatch = 1000;
constexpr qsizetype LargestBatchBytes = 32 << 20;
/// The engine takes a body of 4 MB, and a payload can double when it is quoted.
constexpr qsizetype LargestBulkBytes = 1 << 20;
constexpr size_t LargestBulk = 2000;

} // namespace

Runner::Runner(Desk& desk, Run run, client::ServerKind server, Backlog backlog)
    : m_desk(desk), m_run(std::move(run)), m_bulk(rulesOf(m_run.queue).bulk()), m_backlog(std::move(backlog)),
      m_awaited(desk.options().patience),
      m_dispatcher(desk.api(), server == client::ServerKind::Engine ? 64 : 4, m_run.options.rate),
      m_brake(m_run.options.trial) {}

Result<> Runner::send(const std::function<void(const Run&)>& progress) {
    std::vector<Outgoing> batch;
    while (true) {
        // One look serves twice: it shows what became of the last batch, and clears the next.
        const Instant lookedAt = systemNow();
        const Result<> looked = batch.empty() ? m_desk.lookAgain(m_run.queue) : dispatchAndLook(batch);
        if (!looked)
            noteTrouble(looked.error(), false);
        else if (m_trouble && !m_trouble->whenSending)
            m_trouble.reset();
        const bool dueNow = m_dispatcher.nextDeparture() < steadyNow() + 250ms && (!m_trouble || batch.empty());
        const Result<> stored = m_desk.write([&](Index& index) {
            settle(index, batch, looked.has_value());
            m_awaited.settle(index, m_run, m_brake, steadyNow());
            stopIfDue(index);
            // A team takes the holds of a silent desk for lapsed, as after a laptop's sleep.
            const bool holdsAreSure =
                !m_desk.options().connection.hasTeam() || systemNow() - lookedAt < MayStillRunFor / 2;
            batch = looked && m_running && dueNow && holdsAreSure ? claim(index) : std::vector<Outgoing>{};
            if (batch.empty())
                stopIfDue(index);
            m_run = *index.run(m_run.id);
        });
        if (!stored)
            return stored;
        if (progress)
            progress(m_run);
        // What the server has accepted goes on whatever becomes of the run, so its outcomes are still waited for.
        if (!m_running && (m_awaited.isEmpty() || m_desk.isInterrupted()))
            return {};
        if (batch.empty())
            waitForNextRound();
    }
}

Result<> Runner::dispatchAndLook(std::vector<Outgoing>& batch) {
    if (!m_bulk) {
        dispatch(batch);
        return m_desk.lookAgain(m_run.queue);
    }
    client::Request request = m_bulk->bulkRequest(m_run, batch);
    request.timeout = m_desk.options().requestTimeout;
    m_batchSize = std::min(8 * m_batchSize, LargestBulk);
    // The server checks each item's version itself, so earlier outcomes can be read while it takes this batch.
    std::future<Result<>> looking = m_desk.lookAgainLater(m_run.queue);
    noteReply(m_dispatcher.sendAsOne(batch, request));
    Result<> looked = looking.get();
    // Only a look that follows the answer can show what became of an item that was not accepted.
    const auto isAccepted = [](const Outgoing& sent) { return sent.reply->kind == Reply::Kind::Accepted; };
    return std::ranges::all_of(batch, isAccepted) ? looked : m_desk.lookAgain(m_run.queue);
}

void Runner::dispatch(std::vector<Outgoing>& batch) {
    m_dispatcher.send(
        batch, [this] { return m_brake.stopReason().isEmpty() && isRunning(); },
        [this](const Reply& reply) { noteReply(reply); });
    const size_t left = std::ranges::count_if(batch, [](const Outgoing& each) { return each.reply.has_value(); });
    m_batchSize = std::clamp<size_t>(left < batch.size() ? left : 2 * m_batchSize, 1, LargestBatch);
}

std::vector<Outgoing> Runner::claim(Index& index) {
    RunBook book(index, m_run);
    const Judge judge(index, {.decisions = m_run.decisions, .run = m_run.id});
    std::vector<Outgoing> batch;
    BusyAccounts postponed;
    qsizetype bytes = 0;
    for (const Backlog::Pick& pick : m_backlog.pick(batchLimit(), steadyNow())) {
        StoredItem item = index.items().item(pick.item);
        const Case& subject = index.cases()[item.ref];
        if (postponed.hasAny(subject.accounts) || bytes > (m_bulk ? LargestBulkBytes : LargestBatchBytes)) {
            postponed.add(subject.accounts);
            continue;
        }
        const bool unknown = item.outcome == Outcome::Unknown;
        if (const auto conclusion = unknown ? rulesOf(m_run.queue).lookUp(index, subject, item) : std::nullopt) {
            m_trouble.reset();
            book.conclude(item, *conclusion);
            m_backlog.remove(item.id);
            continue;
        }
        LastLook look = lookLast(judge, m_run, item);
        // Another run had it when this one took hold, and nothing would keep a third off it now.
        if (look.outgoing && subject.heldBy != m_run.id)
            look = {Reason::Changed};
        if (look.outgoing && m_abandoned.hasAny(subject.accounts))
            look = {Reason::BehindUnknown};
        if (verdictOf(look.reason) == Verdict::AlreadyDone) // The server takes someone's commands, then.
            m_trouble.reset();
        const bool undecided = unknown || look.reason == Reason::StillProcessing;
        if (look.outgoing && !(unknown && pick.outOfPatience)) {
            look.outgoing->request.timeout = m_desk.options().requestTimeout;
            bytes += look.outgoing->request.body.size();
            index.items().save(look.outgoing->item);
            batch.push_back(std::move(*look.outgoing));
        } else if (undecided && !pick.outOfPatience) {
            m_backlog.postpone(item.id, steadyNow());
            postponed.add(subject.accounts);
        } else {
            if (undecided || look.reason == Reason::BehindUnknown)
                m_abandoned.add(subject.accounts);
            if (!unknown)
                book.skip(item, look.reason);
            m_backlog.remove(item.id);
        }
    }
    return batch;
}

void Runner::settle(Index& index, std::vector<Outgoing>& batch, bool looked) {
    if (batch.empty())
        return;
    RunBook book(index, m_run);
    for (Outgoing& sent : batch)
        settleOne(index, book, sent, looked);
}

void Runner::settleOne(Index& index, RunBook& book, Outgoing& sent, bool looked) {
    using enum Reply::Kind;
    if (!sent.reply || sent.reply->kind == NotRun) {
        book.putBack(sent.item);
        if (sent.reply)
            m_backlog.postpone(sent.item.id, steadyNow());
        return;
    }
    const Reply& reply = *sent.reply;
    if (reply.kind == Accepted) {
        m_backlog.remove(sent.item.id);
        return m_awaited.add(std::move(sent.item), steadyNow());
    }
    const Case& subject = index.cases()[sent.item.ref];
    std::optional<Conclusion> conclusion;
    if (reply.kind == Done && looked)
        conclusion = rulesOf(m_run.queue).confirm(subject);
    else if (reply.kind == Done || reply.kind == Held)
        conclusion = {reply.kind == Done ? Outcome::Succeeded : Outcome::AwaitingApproval};
    else if (looked && !(m_bulk && reply.kind == Refused && !subject.isInDoubt()))
        conclusion = rulesOf(m_run.queue).lookUp(index, subject, sent.item);
    // A refusal at the door says nothing of an earlier request that went unanswered.
    if (!conclusion && reply.kind == Refused &&
        !(subject.isInDoubt() && (!looked || reply.problem.code == ErrorCode::NoPermission)))
        conclusion = {Outcome::Failed, reply.problem.message};
    // With no keys in the log, a replay under our own key is all the proof there is.
    if (!conclusion && reply.kind == Replayed && subject.keyUse == KeyUse::Hidden && sent.item.payload.isEmpty())
        conclusion = {Outcome::Succeeded, reply.problem.message};

    if (!conclusion) {
        book.doubt(sent.item, reply.problem.message);
        m_backlog.postpone(sent.item.id, steadyNow());
        return;
    }
    if (reply.isOutage()) { // The log has the answer that was lost, so the server is there.
        m_trouble.reset();
        m_brake.count(conclusion->outcome == Outcome::Failed);
    }
    book.conclude(sent.item, *conclusion);
    m_backlog.remove(sent.item.id);
}

void Runner::stopIfDue(Index& index) {
    RunStore store(index.database());
    m_running = store.stateOf(m_run.id) == RunState::Running && !m_desk.isInterrupted();
    if (m_backlog.isEmpty() && m_awaited.isEmpty() && store.stateOf(m_run.id) != RunState::Cancelled) {
        store.setState(m_run.id, RunState::Finished);
        m_running = false;
    }
    QString why = m_brake.stopReason();
    if (m_trouble) {
        const ErrorCode code = m_trouble->latest.code;
        const bool mayPass =
            code == ErrorCode::Unavailable || code == ErrorCode::OutcomeUnknown || code == ErrorCode::Refused;
        if (!mayPass || steadyNow() - m_trouble->since >= m_desk.options().patience)
            why = m_trouble->latest.message;
    }
    if (m_running && !why.isEmpty()) {
        store.setState(m_run.id, RunState::Paused, why);
        RunBook(index, m_run).recordRun("pause-run", Text::tr("It paused itself: %1").arg(why));
        m_running = false;
    }
}

void Runner::noteTrouble(const Error& problem, bool whenSending) {
    m_trouble = {m_trouble ? m_trouble->since : steadyNow(), problem,
                 whenSending || (m_trouble && m_trouble->whenSending)};
}

void Runner::noteReply(const Reply& reply) {
    if (reply.isOutage())
        return noteTrouble(reply.problem, true);
    m_trouble.reset();
    if (reply.isFinal())
        m_brake.count(reply.kind == Reply::Kind::Refused);
}

size_t Runner::batchLimit() const {
    if (m_trouble)
        return 1;
    // At a limited rate, no more than leaves in half a second, so that the look is fresh.
    const size_t byRate = m_run.options.rate > 0 ? size_t(std::min(m_run.options.rate / 2, 1e6)) + 1 : m_batchSize;
    // Outcomes that are still to come could trip the brake, so only so many may be open.
    const size_t open = m_brake.trialLeft().value_or(4 * m_batchSize);
    return std::min({m_batchSize, byRate, open - std::min(open, m_awaited.recent(steadyNow()))});
}

bool Runner::isRunning() {
    // Another process can stop the run too, and that shows only in the file.
    const int stopRequests = m_desk.stopRequests;
    if (std::exchange(m_stopRequestsSeen, stopRequests) != stopRequests || steadyNow() - m_stateReadAt > 50ms) {
        m_running = m_desk.read([&](Index& index) { return RunStore(index.database()).stateOf(m_run.id); }) ==
                    RunState::Running;
        m_stateReadAt = steadyNow();
    }
    return m_running && !m_desk.isInterrupted();
}

void Runner::waitForNextRound() {
    const SteadyTime now = steadyNow();
    if (!m_awaited.isEmpty())
        return std::this_thread::sleep_for(m_awaited.pause(now));
    SteadyTime until = std::max(m_backlog.nextDue(now), m_dispatcher.nextDeparture() - 100ms);
    if (m_trouble)
        until = std::max(until, now + pauseAfter(now - m_trouble->since));
    while (steadyNow() < until && isRunning())
        std::this_thread::sleep_until(std::min(until, steadyNow() + 20ms));
}

} // namespace redrive::desk
