#include "core/engine/flows/Transaction.h"

#include "core/domain/FlowKey.h"
#include "core/domain/Text.h"
#include "core/sql/Packed.h"

namespace redrive::engine::flows {

template <class Record>
    requires std::same_as<std::remove_const_t<Record>, StepRecord>
auto packedFields(Record& r) {
    return std::tie(r.step, r.key, r.keysUsed, r.flags, r.requestPrint, r.statusBefore);
}

namespace {

auto progressFields(auto& t) {
    return std::tie(t.calls, t.failures, t.loops, t.records, t.fault.name, t.fault.code, t.fault.message,
                    t.fault.status, t.actionKey, t.actionUser, t.heldAt, t.scope, t.status, t.diagnosis, t.evidence,
                    t.fields, t.tries.stepRetries, t.tries.policyRetries, t.tries.policy, t.tries.firstAction,
                    t.tries.action, t.tries.asking, t.tries.rounds, t.edited, t.formerLayout, t.tries.overtaken,
                    t.tries.doomed);
}

} // namespace

void StepRecord::dropKey() {
    key.clear();
    flags &= Finished | Continued | Handled;
    requestPrint = 0;
}

const StepRecord* Transaction::findRecord(const QString& stepName) const {
    const auto found = std::ranges::find(records, stepName, &StepRecord::step);
    return found == records.end() ? nullptr : &*found;
}

StepRecord& Transaction::record(const QString& stepName) {
    const auto found = std::ranges::find(records, stepName, &StepRecord::step);
    return found != records.end() ? *found : records.emplace_back(StepRecord{.step = stepName, .statusBefore = status});
}

const QString& Transaction::key() {
    StepRecord& current = record(step);
    if (current.key.isEmpty()) {
        // Derived, so that a store restored from before this call makes the same key for it again.
        const QByteArray seed = QByteArray::number(token) + ' ' + step.toUtf8();
        current.key = flowKey(id, ++current.keysUsed, quint64(stableHash(seed)));
    }
    return current.key;
}

QByteArray Transaction::packProgress() const {
    return pack(progressFields(*this));
}

void Transaction::unpackProgress(QByteArrayView packed) {
    sql::unpackStored(packed, progressFields(*this));
}

const char* nameOf(Phase phase) {
    constexpr std::array Open{"queued",  "new",  "marked",   "ready",      "calling", "sleeping",
                              "waiting", "held", "handling", "recovering", "parked",  "halted"};
    constexpr std::array Closed{"completed", "faulted", "aborted"};
    return isClosed(phase) ? Closed.at(size_t(phase) - size_t(Phase::Completed)) : Open.at(size_t(phase));
}

const char* statusOf(Phase phase) {
    if (isSettled(phase))
        return phase == Phase::Completed ? "COMPLETED" : "ERROR";
    return phase <= Phase::New ? "NEW" : "IN_PROGRESS";
}

const char* stateOf(Phase phase) {
    if (isClosed(phase))
        return phase == Phase::Completed ? "closed.completed"
               : phase == Phase::Faulted ? "closed.faulted"
                                         : "closed.aborted";
    return phase >= Phase::Handling ? "open.faulted" : "open.running";
}

const char* errorStatusOf(Phase phase) {
    if (isClosed(phase))
        return phase == Phase::Completed ? "" : "ABORTED";
    return phase >= Phase::Handling ? "HAS_ERROR" : phase == Phase::Marked ? "RETRY" : "";
}

} // namespace redrive::engine::flows
