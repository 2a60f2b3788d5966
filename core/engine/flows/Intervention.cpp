#include "core/engine/flows/Intervention.h"

#include "core/domain/Diagnosis.h"
#include "core/domain/Text.h"
#include "core/engine/replies/Matching.h"

namespace redrive::engine::flows {

namespace {

std::unexpected<ApiError> conflict(const QString& code, const QString& message) {
    return refuse(ApiError::plain(409, {"error.msg.transaction." + code, message}));
}

Outcome<> checkState(const Transaction& transaction, const Intervention& intervention) {
    const auto id = [&] { return QString::number(transaction.id); };
    if (transaction.shownVersion() != intervention.version)
        return conflict("changed", transaction.actionUser.isEmpty()
                                       ? Text::tr("Transaction %1 has changed since it was shown.").arg(id())
                                       : Text::tr("Transaction %1 has changed since it was shown. The last to act on "
                                                  "it was %2.")
                                             .arg(id(), transaction.actionUser));
    if (!intervention.reply && !std::ranges::contains(deedsFor(transaction), intervention.deed))
        return conflict("state", Text::tr("Transaction %1 is %2, so \"%3\" is not possible.")
                                     .arg(id(), nameOf(transaction.phase), deedNames().at(int(intervention.deed))));
    return {};
}

/// The step that the action is about: where a retry or a replay starts, or else the one that failed.
Outcome<const Step*> stepFor(const Flow* flow, const Transaction& transaction, const Intervention& intervention) {
    if (!flow)
        return conflict(
            "flow.missing",
            Text::tr("This engine has no flow %1. Start it with the configuration that has it.").arg(transaction.flow));
    const QString name = intervention.deed == Deed::Replay ? flow->stepNames(transaction.scope).value(0)
                         : intervention.from.isEmpty()     ? transaction.step
                                                           : intervention.from;
    return flow->stepIn(transaction.scope, name).transform_error([](const Error& error) {
        return ApiError::validation({{"error.msg.transaction.step.unknown", error.message, "from"}});
    });
}

/// Only a change of configuration parks a transaction whose parts, or whose error handler, are still open.
bool leavesOpenParts(TransactionStore& store, const Flow* flow, const Transaction& transaction,
                     const Intervention& intervention) {
    const bool wasStranded = transaction.fault.code == StepMissing || transaction.fault.code == FlowChanged;
    if (!wasStranded || !store.hasChild(transaction.id, Phase::Queued, Phase::Halted))
        return false;
    const Outcome<const Step*> step = stepFor(flow, transaction, intervention);
    return intervention.deed != Deed::Retry || !step || (*step)->kind != "join";
}

Outcome<> checkStart(const Transaction& transaction, const Flow& flow, const Step& from,
                     const Intervention& intervention) {
    const bool startsElsewhere = intervention.deed == Deed::Replay || from.name != transaction.step;
    if (const StepRecord* lost = flow.lostStepOf(transaction); lost && startsElsewhere && !intervention.evenIfUnknown)
        return conflict("step.lost", Text::tr("Its step %1 may have had its effect, and is no longer configured. Under "
                                              "another name it would have it again, so going on is a decision.")
                                         .arg(lost->step));
    if (const QString status = statusAt(transaction, from); !intervention.from.isEmpty() && !from.runsFor(status))
        return conflict("step.status", Text::tr("The step %1 would not run, since its status is \"%2\" and not %3.")
                                           .arg(from.name, status, from.whenStatus.join(", ")));
    return {};
}

/// Being older, it would go first in another order key's line, beside the one that is running there.
Outcome<> checkOrder(WriteScope& scope, TransactionStore& store, const Transaction& transaction, const Flow& flow,
                     const QByteArray& payload) {
    const QString orderKey = payload.isEmpty() || transaction.parent ? QString() : orderKeyOf(flow, payload, scope);
    const auto first = orderKey.isEmpty() ? std::nullopt : firstInOrder(scope.database(), flow.name, orderKey);
    if (first > transaction.id && store.find(*first).value().phase != Phase::Parked)
        return conflict("order", Text::tr("Transaction %1 is under way with the order key %2. Retry this one after it.")
                                     .arg(QString::number(*first), orderKey));
    return {};
}

/// A key is replaced only where that cannot pay twice, or where the operator has decided to take the risk.
Outcome<> renewKeys(Transaction& transaction, const Flow& flow, const Step& from, const Intervention& intervention) {
    for (StepRecord& record : transaction.records) {
        const Step* step = flow.step(record.step);
        if (intervention.from == record.step)
            record.set(StepRecord::Continued, false);
        if (!step || step < &from || record.is(StepRecord::Continued))
            continue;
        const bool repeated =
            intervention.repeatEffects && (record.is(StepRecord::Applied) || intervention.from == record.step);
        const bool stored = record.is(StepRecord::StoredFailure);
        if (stored && !intervention.newKey && !repeated)
            return conflict("stored.failure",
                            Text::tr("The target has stored the failure of step %1, and would replay it. Sending it "
                                     "under a new key is a decision.")
                                .arg(record.step));
        if (repeated || stored || record.is(StepRecord::Refused))
            record.dropKey();
    }
    return {};
}

Event eventOf(const Intervention& intervention) {
    QString title = deedNames().at(int(intervention.deed));
    if (!intervention.from.isEmpty())
        title += ' ' + Text::tr("from %1").arg(intervention.from);
    if (!intervention.payload.isEmpty())
        title += ' ' + Text::tr("with an edited payload");
    if (intervention.newKey)
        title += ' ' + Text::tr("allowing a new key");
    if (intervention.repeatEffects)
        title += ' ' + Text::tr("repeating effects");
    if (intervention.evenIfUnknown)
        title += ' ' + Text::tr("although it may have been done");
    return {Event::Kind::Action, title, intervention.reason, intervention.user, intervention.key};
}

void markRetry(WriteScope& scope, TransactionStore& store, Passage& passage, Transaction& transaction) {
    transaction.tries = {};
    transaction.loops = 0;
    if (!transaction.orderKey.isEmpty() &&
        firstInOrder(scope.database(), transaction.flow, transaction.orderKey) != transaction.id)
        store.save(transaction, Phase::Queued);
    else
        passage.collectMarked(transaction);
}

Outcome<> carryOut(WriteScope& scope, TransactionStore& store, Passage& passage, const Configuration& configuration,
                   Transaction& transaction, const Intervention& intervention) {
    if (intervention.deed != Deed::Abort && std::exchange(transaction.formerLayout, 0) != 0 &&
        !intervention.evenIfUnknown)
        return conflict("flow.changed", Text::tr("Steps that it had reached were renamed, moved or changed, so one "
                                                 "could run twice or be passed over. Going on is a decision."));
    if (leavesOpenParts(store, configuration.flow(transaction.flow), transaction, intervention))
        return conflict(
            "parts.open",
            Text::tr("Some of its parts are still open. Until they have ended, it can only be retried at its join."));
    if (intervention.deed == Deed::Match)
        return replies::matchByHand(scope, store, transaction, intervention);
    Event event = eventOf(intervention);
    if (intervention.deed == Deed::Abort) {
        store.record(transaction, event);
        store.save(transaction, Phase::Aborted);
        return {};
    }
    const Flow* flow = configuration.flow(transaction.flow);
    const Outcome<const Step*> step = stepFor(flow, transaction, intervention);
    const bool runsAgain = intervention.deed == Deed::Retry || intervention.deed == Deed::Replay;
    Outcome<> allowed = step.and_then([&](const Step* from) {
        return !runsAgain
                   ? Outcome<>{}
                   : checkStart(transaction, *flow, *from, intervention)
                         .and_then([&] { return checkOrder(scope, store, transaction, *flow, intervention.payload); })
                         .and_then([&] { return renewKeys(transaction, *flow, *from, intervention); });
    });
    if (!allowed)
        return allowed;
    if (!intervention.payload.isEmpty()) {
        event.body = std::exchange(transaction.payload, intervention.payload);
        transaction.edited = true;
        store.savePayload(transaction, *flow);
    }
    store.record(transaction, event);
    if (intervention.deed == Deed::Rethrow) {
        FaultHandling(scope, store, configuration, *flow, transaction).rethrow();
        return {};
    }
    if (runsAgain) {
        rewind(transaction, *flow, **step);
    } else {
        continuePast(transaction, **step);
        if (!(*step)->skipUntil.isEmpty())
            transaction.step = (*step)->skipUntil;
    }
    markRetry(scope, store, passage, transaction);
    return {};
}

} // namespace

const QStringList& deedNames() {
    static const QStringList names{"retry", "continue", "replay", "rethrow", "abort", "match"};
    return names;
}

std::vector<Deed> deedsFor(const Transaction& transaction) {
    using enum Deed;
    switch (transaction.shownPhase()) {
    case Phase::Parked:
    case Phase::Recovering:
        if (transaction.diagnosis == redrive::nameOf(Diagnosis::IdMismatch))
            return {Retry, Continue, Replay, Rethrow, Abort, Match};
        return {Retry, Continue, Replay, Rethrow, Abort};
    case Phase::Sleeping:
    case Phase::Halted:
        return {Retry, Abort};
    case Phase::Held:
    case Phase::Queued:
    case Phase::New:
    case Phase::Ready:
        return {Abort};
    default:
        return {};
    }
}

Outcome<qint64> intervene(WriteScope& scope, TransactionStore& store, Passage& passage,
                          const Configuration& configuration, const Intervention& intervention) {
    std::optional<Transaction> transaction = store.find(intervention.id);
    if (!transaction)
        return refuse(unknownTransaction(intervention.id));
    if (!intervention.key.isEmpty() && transaction->actionKey == intervention.key &&
        transaction->actionUser == intervention.user)
        return transaction->version;
    return checkState(*transaction, intervention)
        .and_then([&] {
            transaction->actionKey = intervention.key;
            transaction->actionUser = intervention.user;
            return carryOut(scope, store, passage, configuration, *transaction, intervention);
        })
        .transform([&] { return transaction->version; });
}

ApiError unknownTransaction(qint64 id) {
    return ApiError::notFound(
        {"error.msg.transaction.id.invalid", Text::tr("There is no transaction %1.").arg(id), "id"});
}

} // namespace redrive::engine::flows
