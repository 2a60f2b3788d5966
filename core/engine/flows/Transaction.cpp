#include "core/engine/flows/Transaction.h"

#include "core/domain/Json.h"
#include "core/domain/JsonWriter.h"
#include "core/domain/Text.h"

namespace redrive::engine::flows {

namespace {

int countIn(const Json& value) {
    return int(value.integer().value_or(0));
}

JsonArray packTries(const Tries& tries) {
    JsonObject retries;
    for (const auto& [action, count] : tries.policyRetries.asKeyValueRange())
        retries.add(action.toUtf8(), count);
    JsonArray packed;
    packed.add(tries.stepRetries).add(retries).add(tries.policy).add(tries.firstAction).add(tries.action);
    return packed.add(tries.asking).add(tries.rounds);
}

Tries unpackTries(const std::vector<Json>& parts) {
    Tries tries{countIn(parts.at(0)), {},
                parts.at(2).text(),   parts.at(3).text(),
                parts.at(4).text(),   parts.at(5).boolean() == true,
                countIn(parts.at(6))};
    for (const Json& retries : parts[1].children())
        tries.policyRetries.insert(QString::fromUtf8(retries.name()), countIn(retries));
    return tries;
}

} // namespace

void StepRecord::dropKey() {
    key.clear();
    flags = 0;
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
        const QByteArray seed =
            QByteArray::number(token) + ' ' + QByteArray::number(++current.keysUsed) + ' ' + step.toUtf8();
        current.key = "rdf-" + QString::number(id) + '-' + QString::number(quint64(stableHash(seed)), 16);
    }
    return current.key;
}

QByteArray Transaction::packProgress() const {
    JsonArray steps;
    for (const StepRecord& each : records) {
        JsonArray packed;
        packed.add(each.step).add(each.key).add(each.keysUsed).add(each.flags).add(each.requestPrint);
        steps.add(packed.add(each.statusBefore));
    }
    JsonObject progress;
    progress.add("steps", steps).add("counts", JsonArray().add(calls).add(failures).add(loops));
    progress.addPresent("scope", scope).addPresent("status", status).addPresent("diagnosis", diagnosis);
    progress.addPresent("evidence", evidence);
    if (!fault.name.isEmpty())
        progress.add("fault", JsonArray().add(fault.name).add(fault.code).add(fault.message).add(fault.status));
    if (tries.stepRetries > 0 || tries.rounds > 0 || !tries.action.isEmpty())
        progress.add("tries", packTries(tries));
    if (heldAt > 0)
        progress.add("heldAt", heldAt);
    if (!actionUser.isEmpty())
        progress.add("action", JsonArray().add(actionKey).add(actionUser));
    if (!fields.isEmpty()) {
        // As text, so that a deep value cannot take the whole past the reader's limit on nesting.
        JsonObject added;
        for (const auto& [name, value] : fields.asKeyValueRange())
            added.add(name.toUtf8(), value);
        progress.add("fields", added);
    }
    return progress.text();
}

void Transaction::unpackProgress(const QByteArray& packed) {
    if (packed.isEmpty())
        return;
    for (const Json& member : Json::parseOrMissing(packed).children()) {
        const QByteArrayView name = member.name();
        const std::vector<Json> parts = member.children();
        if (name == "steps") {
            for (const Json& each : parts) {
                const std::vector<Json> values = each.children();
                records.push_back({values.at(0).text(), values.at(1).text(), countIn(values.at(2)),
                                   countIn(values.at(3)), values.at(4).integer().value_or(0), values.at(5).text()});
            }
        } else if (name == "counts") {
            calls = countIn(parts.at(0));
            failures = countIn(parts.at(1));
            loops = countIn(parts.at(2));
        } else if (name == "fault") {
            fault = {parts.at(0).text(), parts.at(1).text(), parts.at(2).text(), countIn(parts.at(3))};
        } else if (name == "action") {
            actionKey = parts.at(0).text();
            actionUser = parts.at(1).text();
        } else if (name == "heldAt") {
            heldAt = member.integer().value_or(0);
        } else if (name == "tries") {
            tries = unpackTries(parts);
        } else if (name == "fields") {
            for (const Json& field : parts)
                fields.insert(QString::fromUtf8(field.name()), field.bytes());
        } else if (name == "scope") {
            scope = member.text();
        } else if (name == "status") {
            status = member.text();
        } else if (name == "diagnosis") {
            diagnosis = member.text();
        } else if (name == "evidence") {
            evidence = member.text();
        }
    }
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
