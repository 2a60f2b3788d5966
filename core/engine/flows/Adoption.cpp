#include "core/engine/flows/Adoption.h"

#include "core/domain/Text.h"
#include "core/engine/flows/Layout.h"
#include "core/engine/team/Members.h"

namespace redrive::engine::flows {

namespace {

void parkForConfiguration(TransactionStore& store, Transaction& transaction, const QString& code, const QString& why) {
    // Its handler may be undoing its work, so nobody must be offered a retry.
    if (transaction.phase == Phase::Handling && transaction.tries.doomed && !transaction.tries.overtaken) {
        store.record(transaction, {Event::Kind::Policy, Text::tr("It ends, and its error handler goes on alone"), why});
        return store.save(transaction, Phase::Faulted);
    }
    transaction.fault = {policies::RuntimeFault, code, why};
    ++transaction.failures;
    store.record(transaction, {Event::Kind::Policy, Text::tr("The configuration changed"), why});
    store.save(transaction, Phase::Parked);
}

/// Stores the flow's layout, and returns the one before it if that differs.
std::optional<Layout> exchangeLayout(sql::Database& database, const QString& flow, const Layout& layout) {
    QString before;
    if (sql::Rows row = database.select("SELECT steps FROM flow_layouts WHERE flow = ?", flow); row.next())
        before = row.text();
    if (before == layout.text())
        return {};
    database.run("INSERT INTO flow_layouts VALUES (?, ?) ON CONFLICT (flow) DO UPDATE SET steps = excluded.steps", flow,
                 layout.text());
    return before.isEmpty() ? std::nullopt : std::optional(Layout(before));
}

bool hasGoneBeyond(const Transaction& transaction, const QStringList& steps) {
    const auto isBeyond = [&](const StepRecord& record) { return !steps.contains(record.step); };
    return !steps.contains(transaction.step) || std::ranges::any_of(transaction.records, isBeyond);
}

/// Those that wait for a person already keep their causes, in case it is the configuration that is wrong.
void holdIfLayoutChanged(sql::Database& database, TransactionStore& store, const Flow& flow) {
    const Layout layout(flow);
    const std::optional<Layout> before = exchangeLayout(database, flow.name, layout);
    if (!before)
        return;
    std::vector<qint64> open;
    for (sql::Rows rows = database.select("SELECT id FROM flow_transactions WHERE flow = ? AND phase < ?", flow.name,
                                          Phase::Completed);
         rows.next();)
        open.push_back(rows.integer());
    const bool onlyAdded = layout.holdsAllOf(*before);
    const bool onlyRemoved = before->holdsAllOf(layout);
    const QStringList unchanged = layout.sharedStart(*before);
    const qint64 print = layout.print();
    qint64 held = 0;
    for (const qint64 id : open) {
        Transaction transaction = store.find(id).value();
        const bool restored = transaction.formerLayout == print;
        // A step that is added after one was removed may be that one, renamed.
        const bool safe =
            onlyRemoved || (!flow.lostStepOf(transaction) && (onlyAdded || !hasGoneBeyond(transaction, unchanged)));
        if (!restored && (transaction.formerLayout != 0 || safe))
            continue;
        transaction.formerLayout = restored ? 0 : before->print();
        held += restored ? 0 : 1;
        noteInterruption(store, transaction);
        if (transaction.phase >= Phase::Parked)
            store.save(transaction, transaction.phase);
        else if (!flow.step(transaction.step))
            parkWithoutStep(store, transaction);
        else
            parkForConfiguration(
                store, transaction, FlowChanged,
                Text::tr("Steps of %1 that it had reached were renamed, moved or changed.").arg(flow.name));
    }
    if (held > 0)
        qWarning("Steps of %s were renamed, moved or changed. Transactions that had reached them, and now need a "
                 "decision: %lld.",
                 qUtf8Printable(flow.name), held);
}

void parkThoseWithoutSteps(sql::Database& database, TransactionStore& store, const Configuration& configuration) {
    std::vector<qint64> moving;
    qint64 all = 0;
    for (sql::Rows rows =
             database.select("SELECT id, phase, flow, step FROM flow_transactions WHERE phase < ?", Phase::Completed);
         rows.next();) {
        const qint64 id = rows.integer();
        const auto phase = rows.as<Phase>();
        if (const Flow* flow = configuration.flow(rows.text()); flow && flow->step(rows.text()))
            continue;
        ++all;
        if (phase < Phase::Parked)
            moving.push_back(id);
    }
    for (const qint64 id : moving) {
        Transaction transaction = store.find(id).value();
        noteInterruption(store, transaction);
        parkWithoutStep(store, transaction);
    }
    if (all > 0)
        qWarning("Transactions at steps that the configuration no longer has: %lld. They are parked in the "
                 "Transactions queue.",
                 all);
}

} // namespace

void noteInterruption(TransactionStore& store, Transaction& transaction) {
    if (transaction.phase != Phase::Calling || transaction.tries.asking)
        return;
    StepRecord& record = transaction.record(transaction.step);
    record.set(StepRecord::InDoubt);
    store.announce(transaction.id);
    store.record(transaction, {.kind = Event::Kind::Policy,
                               .title = Text::tr("A call was interrupted; its outcome is unknown"),
                               .key = record.key});
}

void parkWithoutStep(TransactionStore& store, Transaction& transaction) {
    parkForConfiguration(store, transaction, StepMissing,
                         Text::tr("The configuration no longer has the step %1 in the flow %2.")
                             .arg(transaction.step, transaction.flow));
}

void adoptTransactions(WriteScope& scope, const Configuration& configuration) {
    sql::Database& database = scope.database();
    releaseOrphanedCalls(database);
    if (configuration.unknown || !teamAgrees(scope))
        return;
    TransactionStore store(scope);
    for (const Flow& flow : configuration.flows)
        holdIfLayoutChanged(database, store, flow);
    parkThoseWithoutSteps(database, store, configuration);
    store.flush();
}

} // namespace redrive::engine::flows
