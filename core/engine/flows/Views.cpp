#include "core/engine/flows/Views.h"

#include "core/domain/Diagnosis.h"
#include "core/engine/flows/FlowReport.h"
#include "core/engine/flows/Intervention.h"

namespace redrive::engine::flows {

namespace {

constexpr int MostEventsShown = 500;
constexpr int MostChildrenShown = 200;

/// What an operator's retry would do with the failed step's key.
const char* keyUseOf(const Transaction& transaction) {
    const StepRecord* record = transaction.findRecord(transaction.step);
    if (record && record->is(StepRecord::StoredFailure))
        return "stored-failure";
    if (record && record->is(StepRecord::Unguarded) && record->is(StepRecord::InDoubt))
        return "unguarded";
    return record && record->is(StepRecord::Refused) ? "new" : "same";
}

const char* stateAt(const Transaction& transaction, const Step& step, const Step* current) {
    const StepRecord* record = transaction.findRecord(step.name);
    if (record && record->is(StepRecord::Finished))
        return record->is(StepRecord::Applied) || step.kind == "join" ? "done" : "skipped";
    if (step.scope != transaction.scope)
        return "other";
    if (transaction.formerLayout != 0 && !record && &step != current)
        return "unknown";
    if (transaction.phase == Phase::Completed || (current && &step < current))
        return "skipped";
    if (&step != current)
        return "ahead";
    return transaction.phase >= Phase::Handling || transaction.phase == Phase::Sleeping ? "failed" : "current";
}

JsonArray stepsOf(const Transaction& transaction, const Flow& flow) {
    JsonArray steps;
    for (const Step& step : flow.steps) {
        const StepRecord* record = transaction.findRecord(step.name);
        steps.add(describe(step)
                      .add("state", stateAt(transaction, step, flow.step(transaction.step)))
                      .addPresent("key", record ? record->key : QString{}));
    }
    return steps;
}

JsonArray historyOf(sql::Database& database, qint64 id) {
    constexpr std::array Kinds{"call", "policy", "action", "reply"};
    JsonArray history;
    for (sql::Rows row = database.select(
             "SELECT happened_at, kind, step, title, note, user_name, idempotency_key, status_code, body FROM (SELECT "
             "* FROM flow_events WHERE transaction_id = ? ORDER BY id DESC LIMIT ?) newest ORDER BY id",
             id, MostEventsShown);
         row.next();) {
        JsonObject event;
        event.add("at", row.integer()).add("kind", Kinds.at(row.number())).add("step", row.text());
        event.add("title", row.text()).addPresent("note", row.text()).addPresent("user", row.text());
        event.addPresent("key", row.text()).add("statusCode", row.integer());
        history.add(event.addPresent("body", QString::fromUtf8(row.bytes())));
    }
    return history;
}

void addChildren(JsonObject& item, sql::Database& database, qint64 id) {
    JsonArray children;
    // Those that need attention come first.
    for (sql::Rows row = database.select("SELECT id, flow, step, phase FROM flow_transactions WHERE parent_id = ? "
                                         "ORDER BY CASE WHEN phase = ? THEN -1 ELSE phase END DESC, id LIMIT ?",
                                         id, Phase::Completed, MostChildrenShown);
         row.next();) {
        JsonObject child;
        child.add("id", row.integer()).add("flow", row.text()).add("step", row.text());
        const auto phase = row.as<Phase>();
        children.add(child.add("phase", nameOf(phase)).add("status", statusOf(phase)));
    }
    item.add("children", children);
    item.add("childCount", database.integer("SELECT count(*) FROM flow_transactions WHERE parent_id = ?", id));
}

void addOrder(JsonObject& item, sql::Database& database, const Transaction& transaction) {
    if (transaction.orderKey.isEmpty() || isClosed(transaction.phase))
        return;
    if (const auto first = firstInOrder(database, transaction.flow, transaction.orderKey); first != transaction.id)
        item.add("waitsFor", first);
    item.add("waitingBehind", database.integer("SELECT count(*) FROM flow_transactions WHERE flow = ? AND "
                                               "order_key = ? AND phase < 20 AND id > ?",
                                               transaction.flow, transaction.orderKey, transaction.id));
}

JsonObject describeProgress(const Transaction& transaction) {
    JsonObject item;
    item.add("id", transaction.id).add("version", transaction.shownVersion()).add("flow", transaction.flow);
    item.add("step", transaction.step).add("phase", nameOf(transaction.shownPhase()));
    item.add("changedAt", epochMs(transaction.changedAt)).addPresent("actionKey", transaction.actionKey);
    item.add("calls", transaction.calls).add("failures", transaction.failures);
    return item;
}

/// `transaction` was read without its payload if it is completed.
JsonObject describeBriefly(sql::Database& database, Transaction transaction) {
    if (transaction.phase != Phase::Completed)
        return describe(transaction);
    if (transaction.actionUser.isEmpty() || transaction.edited) {
        transaction.payload = payloadOf(database, transaction.id);
        return describe(transaction);
    }
    JsonObject item = describeProgress(transaction);
    item.add("brief", true).add("faultCode", transaction.fault.code);
    return item;
}

} // namespace

JsonObject describe(const Transaction& transaction) {
    const Phase phase = transaction.shownPhase();
    JsonObject item = describeProgress(transaction);
    const bool inRecovery = transaction.tries.rounds > 0 && !isClosed(phase);
    item.add("status", statusOf(phase))
        .add("state", stateOf(inRecovery ? Phase::Recovering : phase))
        .add("startedAt", epochMs(transaction.startedAt));
    item.add("maker", transaction.maker).addPresent("parent", transaction.parent);
    item.add("diagnosis", transaction.diagnosis.isEmpty() ? std::nullopt : std::optional(transaction.diagnosis));
    if (const std::optional<Diagnosis> diagnosis = diagnosisNamed(transaction.diagnosis)) {
        const StepRecord* record = transaction.findRecord(transaction.step);
        item.add("evidence", transaction.evidence).add("advice", adviceOn(*diagnosis));
        item.add("outcomeUnknown", record && record->is(StepRecord::InDoubt));
    }
    if (transaction.dueAt && transaction.phase >= Phase::Sleeping)
        item.add("dueAt", epochMs(*transaction.dueAt));
    if (const policies::Fault& fault = transaction.fault; !fault.name.isEmpty())
        item.add("fault", JsonObject().add("name", fault.name).add("code", fault.code).add("message", fault.message));
    if (const std::vector<Deed> deeds = deedsFor(transaction); !deeds.empty()) {
        JsonArray actions;
        for (const Deed deed : deeds)
            actions.add(deedNames().at(int(deed)));
        JsonArray finished;
        JsonArray sent;
        for (const StepRecord& record : transaction.records) {
            if (record.is(StepRecord::Finished) && !record.is(StepRecord::Continued))
                finished.add(record.step);
            if (record.is(StepRecord::MayHaveHappened))
                sent.add(record.step);
        }
        item.add("actions", actions).add("retryKey", keyUseOf(transaction));
        item.add("finishedSteps", finished).add("sentSteps", sent);
    }
    if (transaction.formerLayout != 0)
        item.add("flowChanged", true);
    if (!isClosed(phase))
        item.addPresent("orderKey", transaction.orderKey);
    item.addPresent("scope", transaction.scope).add("payload", transaction.payload);
    return item;
}

JsonObject describeFully(sql::Database& database, const Configuration& configuration, const Transaction& transaction) {
    JsonObject item = describe(transaction);
    JsonObject fields;
    for (const auto& [name, value] : transaction.fields.asKeyValueRange())
        fields.add(name.toUtf8(), RawJson{value});
    item.add("errorStatus", errorStatusOf(transaction.phase)).add("businessStatus", transaction.status);
    item.add("fields", fields).addPresent("source", transaction.parent ? QString{} : transaction.source);
    if (!isClosed(transaction.phase))
        item.add("skipUntil", transaction.step);
    const Flow* flow = configuration.flow(transaction.flow);
    item.add("steps", flow ? stepsOf(transaction, *flow) : JsonArray{});
    addOrder(item, database, transaction);
    addChildren(item, database, transaction.id);
    return item.add("history", historyOf(database, transaction.id));
}

Feed transactionFeed() {
    return {"flow_transactions", transactionColumns(), payloadOfRow(),
            [](sql::Rows& row) { return describe(readTransaction(row)); }, TransactionChanges};
}

Feed briefTransactionFeed(sql::Database& database) {
    const QString payload = QString("CASE WHEN phase <> %1 THEN %2 END").arg(int(Phase::Completed)).arg(payloadOfRow());
    return {"flow_transactions", transactionColumns(payload), "coalesce(" + payload + ", '')",
            [&database](sql::Rows& row) { return describeBriefly(database, readTransaction(row)); },
            TransactionChanges};
}

} // namespace redrive::engine::flows
