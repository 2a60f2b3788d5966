#include "core/engine/flows/Passage.h"

#include "core/domain/Text.h"
#include "core/engine/flows/Adoption.h"

namespace redrive::engine::flows {

using Cue = StepContext::Cue;

namespace {

bool isPassedOver(const Transaction& transaction, const Step& step) {
    const StepRecord* record = transaction.findRecord(step.name);
    return (record && record->is(StepRecord::Finished)) || !step.runsFor(transaction.status) ||
           !step.task->shouldRun(transaction);
}

} // namespace

Duration leaseOf(const Step& step) {
    return step.timeout + std::chrono::seconds(10);
}

void Passage::collectMarked(Transaction& transaction) {
    const Step* step = m_configuration.flow(transaction.flow)->step(transaction.step);
    if (step && roomAt(*step) > 0)
        carryOn(transaction);
    else
        m_store.save(transaction, Phase::Marked, m_scope.now());
}

void Passage::carryOn(Transaction& transaction) {
    const Flow& flow = *m_configuration.flow(transaction.flow);
    const Step& step = *flow.step(transaction.step);
    noteInterruption(m_store, transaction);
    if (step.scope != transaction.scope)
        parkWithoutStep(m_store, transaction);
    else if (transaction.phase == Phase::Handling)
        faults(transaction, flow).afterHandler(step);
    else if (transaction.tries.asking)
        depart(transaction, step, faults(transaction, flow).afterProgram(nullptr));
    else
        carry(transaction, flow,
              transaction.phase == Phase::Waiting || transaction.phase == Phase::Held ? Cue::Wake : Cue::Start);
}

void Passage::answer(Departure& departure, const CallResult& result) {
    // Taken, so that a round that is rolled back reads it afresh the next time.
    const std::unique_ptr<Transaction> saved = std::move(departure.saved);
    std::optional<Transaction> stored =
        saved && m_store.isKnownToBeCurrent(*saved) ? std::optional(std::move(*saved)) : m_store.find(departure.id);
    if (!stored)
        return;
    Transaction& transaction = *stored;
    const Flow& flow = *m_configuration.flow(transaction.flow);
    const bool current = transaction.version == departure.version;
    if (result.delivery == CallResult::Delivery::Withdrawn) {
        if (!current)
            return;
        m_store.save(transaction, transaction.heldAt > 0 ? Phase::Held : Phase::Ready, m_scope.now());
        // It can be aborted now, which a desk learns only from the feed.
        if (transaction.phase == Phase::Ready)
            m_store.announce(transaction.id);
    } else if (!current) {
        transaction.step = departure.step->name;
        m_store.record(transaction, {.title = departure.call.shown,
                                     .note = Text::tr("The answer came after the transaction had moved on."),
                                     .key = departure.key,
                                     .status = result.status});
    } else if (transaction.tries.asking)
        depart(transaction, *departure.step, faults(transaction, flow).afterProgram(&result));
    else
        carry(transaction, flow, Cue::Answer, &departure, &result);
}

void Passage::carry(Transaction& transaction, const Flow& flow, Cue cue, const Departure* departure,
                    const CallResult* result) {
    for (const Step* step = flow.step(transaction.step); step; cue = Cue::Start) {
        transaction.step = step->name;
        if (cue == Cue::Start && isPassedOver(transaction, *step)) {
            step = flow.next(transaction.scope, step);
            continue;
        }
        if (cue == Cue::Start && !admit(transaction, flow, *step))
            return;
        StepContext context{m_scope, m_store, flow, *step, transaction, cue};
        if (cue == Cue::Answer) {
            context.shownCall = departure->call.shown;
            context.answer = result;
        }
        const StepRecord* record = transaction.findRecord(step->name);
        StepResult outcome = record && record->is(StepRecord::Continued) ? Done{} : step->task->run(context);
        if (const Done* done = std::get_if<Done>(&outcome)) {
            const Result<const Step*> next = complete(transaction, flow, *step, *done);
            if (next) {
                step = *next;
                continue;
            }
            outcome = cannotRun("flow.step.unknown", next.error().message);
        }
        if (const Wait* wait = std::get_if<Wait>(&outcome))
            return m_store.save(transaction, wait->forChecker ? Phase::Held : Phase::Waiting, wait->until);
        if (const Failed* failed = std::get_if<Failed>(&outcome))
            return depart(transaction, *step, faults(transaction, flow).handle(*step, *failed));
        return depart(transaction, *step, std::get<Call>(std::move(outcome)));
    }
    m_store.save(transaction, Phase::Completed);
}

bool Passage::admit(Transaction& transaction, const Flow& flow, const Step& step) {
    const Step* split = transaction.parent ? flow.step(transaction.scope) : nullptr;
    if (split && split->failSiblings && transaction.failures == 0 &&
        m_store.hasChild(*transaction.parent, Phase::Recovering, Phase::Parked)) {
        transaction.fault = {
            policies::RuntimeFault, "flow.sibling.failed",
            Text::tr("Another part of transaction %1 has failed. This one goes on once that is mended.")
                .arg(*transaction.parent)};
        m_store.save(transaction, Phase::Halted);
        return false;
    }
    if (roomAt(step) > 0)
        return true;
    m_store.save(transaction, Phase::Ready, m_scope.now());
    return false;
}

Result<const Step*> Passage::complete(Transaction& transaction, const Flow& flow, const Step& step, const Done& done) {
    const QString& skipUntil = done.skipUntil.isEmpty() ? step.skipUntil : done.skipUntil;
    Result<const Step*> next =
        skipUntil.isEmpty() ? flow.next(transaction.scope, &step) : flow.stepIn(transaction.scope, skipUntil);
    if (!next)
        return next;
    if (!step.addFields.isEmpty()) {
        const Json answer = Json::parseOrMissing(done.answer);
        for (const auto& [name, path] : step.addFields.asKeyValueRange()) {
            if (const Json value = valueAt(answer, path); value.kind() != Json::Kind::Missing)
                transaction.fields.insert(name, value.raw().toByteArray());
        }
    }
    if (std::optional<Call> notice = faults(transaction, flow).successNotice())
        m_departures.push_back({.call = std::move(*notice)});
    finishStep(transaction, step);
    return next;
}

void Passage::depart(Transaction& transaction, const Step& step, std::optional<Call> call) {
    if (!call)
        return;
    if (const auto room = m_room.find(&step); room != m_room.end())
        --*room;
    const bool leased = m_scope.database().dialect() == sql::Dialect::Postgres;
    m_store.save(transaction, Phase::Calling, leased ? std::optional(m_scope.now() + leaseOf(step)) : std::nullopt);
    const StepRecord* record = transaction.findRecord(step.name);
    m_departures.push_back({transaction.id, transaction.version, record ? record->key : QString(), &step,
                            std::move(*call), std::make_unique<Transaction>(transaction)});
}

FaultHandling Passage::faults(Transaction& transaction, const Flow& flow) const {
    return {m_scope, m_store, m_configuration, flow, transaction};
}

} // namespace redrive::engine::flows
