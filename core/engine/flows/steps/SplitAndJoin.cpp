#include "core/engine/flows/steps/SplitAndJoin.h"

#include "core/domain/JsonWriter.h"
#include "core/domain/Text.h"
#include "core/engine/flows/TransactionStore.h"

namespace redrive::engine::flows {

namespace {

/// What children see as {parent.name}. Each child gets a copy, so lists and long texts are left out.
QByteArray inheritedFrom(const QByteArray& payload) {
    constexpr qsizetype MostBytes = 4 << 10;
    JsonObject inherited;
    qsizetype bytes = 0;
    for (const Json& member : Json::parseOrMissing(payload).children()) {
        const qsizetype size = member.name().size() + member.raw().size();
        if (!member.isArray() && bytes + size <= MostBytes) {
            inherited.add(member.name(), RawJson{member.raw().toByteArray()});
            bytes += size;
        }
    }
    return inherited.text();
}

} // namespace

StepResult SplitStep::run(StepContext& context) const {
    Transaction& parent = context.transaction;
    // Its children are its effect, and a second set would call under new keys.
    const qint64 print = stableHash(parent.payload);
    if (const StepRecord& record = parent.record(parent.step); record.is(StepRecord::Applied))
        return record.requestPrint == print
                   ? StepResult(Done{})
                   : editNotApplied(Text::tr("Its parts were made before the edit, and have not had it."));
    const Json list = Values(parent, context.scope)[m_list];
    const std::vector<Json> items = list.children();
    if (!list.isArray() || std::ssize(items) > MostChildren || !std::ranges::all_of(items, &Json::isObject))
        return cannotRun(
            "payload.field.unusable",
            Text::tr("The field \"%1\" must be a list of up to %2 objects.").arg(m_list, countText(MostChildren)));
    QByteArrayList payloads;
    for (const Json& item : items)
        payloads << item.raw().toByteArray();
    QMap<QString, QByteArray> fields = parent.fields;
    fields.remove(m_list);
    fields.insert("parent", inheritedFrom(parent.payload));
    context.store.startChildren(parent, context.flow, context.step.name, payloads, parent.key(), fields);
    parent.record(parent.step).set(StepRecord::Applied);
    parent.record(parent.step).requestPrint = print;
    // Whoever continued past its join did so for the earlier parts.
    for (StepRecord& record : parent.records) {
        if (const Step* later = context.flow.step(record.step); later && later > &context.step && later->kind == "join")
            record.set(StepRecord::Continued, false);
    }
    return Done{};
}

StepResult JoinStep::run(StepContext& context) const {
    const Transaction& parent = context.transaction;
    if (context.store.hasChild(parent.id, Phase::Queued, Phase::Halted))
        return Wait{};
    // With no record of its split, which was renamed then, every part counts but an error handler.
    const StepRecord* split = parent.findRecord(m_split);
    const QString count = "SELECT count(*) FROM flow_transactions WHERE parent_id = ? AND phase > ? AND source ";
    const qint64 unfinished =
        context.scope.database()
            .integer(count + (split ? "= ?" : "<> ?"), parent.id, Phase::Completed, split ? split->key : ErrorScope)
            .value_or(0);
    if (unfinished > 0)
        return cannotRun("flow.child.aborted",
                         Text::tr("%1 of its parts ended without completing.").arg(countText(unfinished)));
    return Done{};
}

} // namespace redrive::engine::flows
