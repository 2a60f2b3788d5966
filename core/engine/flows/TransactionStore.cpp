#include "core/engine/flows/TransactionStore.h"

#include "core/engine/team/Members.h"

#include <QRandomGenerator>

namespace redrive::engine::flows {

namespace {

constexpr qsizetype MostBytesCollected = 32 << 20;

sql::Value textOrNull(const QString& text) {
    return text.isEmpty() ? sql::Value{} : text;
}

/// Gives each payload the next id, and returns the first.
qint64 storePayloads(sql::Database& database, Counter& ids, const QByteArrayList& payloads) {
    qint64 last = 0;
    runRowEach(database, database.insertion("flow_payloads"), payloads,
               [&](const QByteArray& payload) { return sql::rowOf(last = ids.next(), payload); });
    return payloads.isEmpty() ? 0 : last - payloads.size() + 1;
}

/// For a file's records, which differ only in their source: binding the rest for each would cost more than storing it.
void startPlain(WriteScope& scope, qint64 first, const Flow& flow, std::span<const Input> inputs) {
    std::vector<sql::Value> values;
    values.reserve(inputs.size() * 2);
    for (qint64 id = first; const Input& input : inputs) {
        values.emplace_back(id++);
        values.push_back(sql::bound(input.source));
    }
    const sql::Value now = sql::bound(scope.now());
    const std::array<sql::Value, 6> shared{flow.name,
                                           flow.next({})->name,
                                           sql::bound(Phase::New),
                                           now,
                                           now,
                                           qint64(QRandomGenerator::system()->generate64() >> 2)};
    scope.database().runRows(
        "INSERT OR FAIL INTO flow_transactions (flow, step, phase, due_at, started_at, token, maker, id, source) "
        "SELECT ?, ?, ?, ?, ?, ? + column1, '', column1, column2 FROM ({ROWS})",
        2, values, shared);
}

} // namespace

QString orderKeyOf(const Flow& flow, const QByteArray& payload, WriteScope& scope) {
    if (!flow.orderKey)
        return {};
    const Transaction probe{.payload = payload};
    return QString::fromUtf8(flow.orderKey->fill(Values(probe, scope)).value_or(Template::Filled{}).shown);
}

TransactionStore::TransactionStore(WriteScope& scope)
    : m_scope(scope), m_database(scope.database()), m_ids(m_database, "transaction"),
      m_changes(m_database, TransactionChanges),
      m_events(m_database,
               m_database.insertion(QStringLiteral("flow_events (transaction_id, happened_at, kind, step, title, note, "
                                                   "user_name, idempotency_key, status_code, body)"))) {}

qint64 TransactionStore::start(const Flow& flow, std::span<const Input> inputs) {
    const auto isPlain = [](const Input& input) {
        return input.maker.isEmpty() && input.requestKey.isEmpty() && input.skipUntil.isEmpty();
    };
    QByteArrayList payloads;
    std::ranges::transform(inputs, std::back_inserter(payloads), &Input::payload);
    const qint64 first = storePayloads(m_database, m_ids, payloads);
    if (m_database.dialect() == sql::Dialect::Sqlite && !flow.orderKey && std::ranges::all_of(inputs, isPlain)) {
        startPlain(m_scope, first, flow, inputs);
        return first;
    }
    constexpr int Columns = 11;
    const sql::Value now = sql::bound(m_scope.now());
    const QString& firstStep = flow.next({})->name;
    const quint64 chance = QRandomGenerator::system()->generate64();
    QSet<QString> ordered;
    std::vector<sql::Value> values;
    values.reserve(inputs.size() * Columns);
    for (qint64 next = first; const Input& input : inputs) {
        const QString orderKey = orderKeyOf(flow, input.payload, m_scope);
        bool queued = false;
        if (!orderKey.isEmpty()) {
            queued = ordered.contains(orderKey) || firstInOrder(m_database, flow.name, orderKey);
            ordered.insert(orderKey);
        }
        const qint64 id = next++;
        values.insert(values.end(), {id, flow.name, input.skipUntil.isEmpty() ? firstStep : input.skipUntil,
                                     sql::bound(queued ? Phase::Queued : Phase::New), queued ? sql::Value{} : now,
                                     textOrNull(orderKey), textOrNull(input.requestKey), sql::bound(input.source),
                                     sql::bound(input.maker), qint64(chance + quint64(id)), now});
    }
    m_database.insertRows(
        "flow_transactions (id, flow, step, phase, due_at, order_key, request_key, source, maker, token, started_at)",
        Columns, values);
    return first;
}

void TransactionStore::startChildren(const Transaction& parent, const Flow& flow, const QString& scope,
                                     const QByteArrayList& payloads, const QString& source,
                                     const QMap<QString, QByteArray>& fields) {
    const sql::Value now = sql::bound(m_scope.now());
    const QByteArray progress = Transaction{.scope = scope, .status = parent.status, .fields = fields}.packProgress();
    std::vector<sql::Value> values;
    const qint64 first = storePayloads(m_database, m_ids, payloads);
    for (qint64 id = first; id < first + payloads.size(); ++id) {
        values.insert(values.end(),
                      {id, flow.name, flow.next(scope)->name, sql::bound(Phase::New), now, parent.id, source,
                       parent.maker, qint64(QRandomGenerator::global()->generate64()), now, progress});
    }
    m_database.insertRows(
        "flow_transactions (id, flow, step, phase, due_at, parent_id, source, maker, token, started_at, progress)", 11,
        values);
}

std::optional<Transaction> TransactionStore::find(qint64 id) {
    if (auto ready = m_readAhead.extract(id))
        return std::move(ready.mapped());
    return findTransaction(m_database, id);
}

void TransactionStore::readAhead(const std::vector<qint64>& ids) {
    // PostgreSQL sends a whole result at once, so large ones are left to `find`.
    static const QString smallPayload = payloadOfRow(" AND length(payload) < 65536");
    static const QString statement = "SELECT " + transactionColumns(smallPayload) + " FROM flow_transactions WHERE id ";
    m_readAhead.clear();
    for (sql::Rows rows = m_database.select(statement + m_database.inList(), sql::IdList{ids}); rows.next();) {
        if (Transaction transaction = readTransaction(rows); !transaction.payload.isEmpty())
            m_readAhead.emplace(transaction.id, std::move(transaction));
    }
}

void TransactionStore::readVersions(const std::vector<qint64>& ids) {
    if (ids.empty())
        return;
    m_versions.reserve(std::ssize(ids));
    for (sql::Rows rows = m_database.select("SELECT id, version FROM flow_transactions WHERE id " + m_database.inList(),
                                            sql::IdList{ids});
         rows.next();) {
        const qint64 id = rows.integer();
        m_versions.insert(id, rows.integer());
    }
}

bool TransactionStore::isKnownToBeCurrent(const Transaction& copy) const {
    return m_versions.value(copy.id) == copy.version;
}

std::vector<Transaction> TransactionStore::due(const Flow& flow, const Step& step, int most) const {
    static const QString statement = "SELECT " + transactionColumns() +
                                     " FROM flow_transactions WHERE flow = ? AND step = ? AND due_at <= ? "
                                     "ORDER BY due_at, id LIMIT ?";
    std::vector<Transaction> found;
    sql::Rows rows = m_database.select(statement, flow.name, step.name, m_scope.now(), most);
    for (qsizetype bytes = 0; bytes < MostBytesCollected && rows.next();)
        bytes += found.emplace_back(readTransaction(rows)).payload.size();
    return found;
}

std::optional<Instant> TransactionStore::nextDue(const Flow& flow, const Step& step) const {
    sql::Rows row = m_database.select(QStringLiteral("SELECT due_at FROM flow_transactions WHERE flow = ? AND step = ? "
                                                     "AND due_at IS NOT NULL ORDER BY due_at LIMIT 1"),
                                      flow.name, step.name);
    return row.next() ? row.optionalInstant() : std::nullopt;
}

bool TransactionStore::hasChild(qint64 parent, Phase from, Phase to) const {
    return m_database
        .integer(
            QStringLiteral("SELECT 1 FROM flow_transactions WHERE parent_id = ? AND phase BETWEEN ? AND ? LIMIT 1"),
            parent, from, to)
        .has_value();
}

void TransactionStore::save(Transaction& transaction, Phase phase, std::optional<Instant> dueAt) {
    m_readAhead.erase(transaction.id);
    m_versions.remove(transaction.id);
    const Phase before = std::exchange(transaction.phase, phase);
    const bool wasHeld = transaction.heldAt > 0;
    transaction.dueAt = dueAt;
    transaction.changedAt = m_scope.now();
    transaction.noticed |= transaction.failures > 0 || phase == Phase::Held || phase == Phase::Halted;
    ++transaction.version;
    const StepRecord* current = transaction.findRecord(transaction.step);
    const bool stillHeld = transaction.heldAt > 0 && (phase == Phase::Held || phase == Phase::Calling) && current &&
                           current->is(StepRecord::Held);
    if (!stillHeld)
        transaction.heldAt = phase == Phase::Held ? transaction.version : 0;
    const bool holdEnded = wasHeld && !stillHeld;
    // To a desk, one that is marked, ready or calling is simply under way.
    const auto isUnderWay = [](Phase each) { return each >= Phase::Marked && each <= Phase::Calling; };
    const bool shared = m_database.dialect() == sql::Dialect::Postgres;
    const qint64 caller = shared && phase == Phase::Calling ? m_scope.engine() : 0;
    const auto update = [&](const QString& statement, const auto&... more) {
        m_database.defer(statement, more..., transaction.version, transaction.step, phase, dueAt, caller,
                         transaction.changedAt, transaction.packProgress(), transaction.id);
    };
    static const QString pattern = "UPDATE flow_transactions SET %1version = ?, step = ?, phase = ?, due_at = ?, "
                                   "engine_id = ?, changed_at = ?, progress = ? WHERE id = ?";
    static const QString announced = pattern.arg("change_number = ?, ");
    static const QString quiet = pattern.arg("");
    const bool deferred = m_deferring && before == Phase::Parked && phase == Phase::Calling;
    if (deferred)
        m_unannounced.push_back(transaction.id);
    if (transaction.noticed && !stillHeld && !deferred &&
        (holdEnded || phase == Phase::Marked || !isUnderWay(before) || !isUnderWay(phase)))
        update(announced, m_changes.next());
    else
        update(quiet);
    if (isSettled(phase))
        m_settled.push_back(transaction.id);
    if (isClosed(phase))
        releaseAfter(transaction);
}

void TransactionStore::release(std::optional<qint64> id, Phase from, Phase to) {
    if (std::optional<Transaction> waiting = id ? find(*id) : std::nullopt;
        waiting && waiting->phase == from && !waiting->isStranded())
        save(*waiting, to, m_scope.now());
}

void TransactionStore::releaseAfter(const Transaction& closed) {
    if (!closed.orderKey.isEmpty())
        release(firstInOrder(m_database, closed.flow, closed.orderKey), Phase::Queued, Phase::New);
    if (!closed.parent)
        return;
    if (!hasChild(*closed.parent, Phase::Queued, Phase::Halted)) {
        release(closed.parent, Phase::Waiting, Phase::Waiting);
        release(closed.parent, Phase::Handling, Phase::Handling);
    } else if (closed.phase == Phase::Completed && closed.failures > 0 &&
               !hasChild(*closed.parent, Phase::Recovering, Phase::Parked)) {
        const QString halted =
            "SELECT id FROM flow_transactions WHERE parent_id = ? AND phase = ? AND id > ? ORDER BY id LIMIT 1";
        for (std::optional<qint64> sibling = 0;
             (sibling = m_database.integer(halted, *closed.parent, Phase::Halted, sibling));)
            release(sibling, Phase::Halted, Phase::Marked);
    }
}

void TransactionStore::announce(qint64 id) {
    if (m_database.integer("SELECT change_number FROM flow_transactions WHERE id = ?", id))
        m_database.run("UPDATE flow_transactions SET change_number = ? WHERE id = ?", m_changes.next(), id);
}

void TransactionStore::savePayload(Transaction& transaction, const Flow& flow) {
    m_database.run("UPDATE flow_payloads SET payload = ? WHERE id = ?", transaction.payload, transaction.id);
    const QString orderKey = transaction.parent ? QString() : orderKeyOf(flow, transaction.payload, m_scope);
    const QString before = std::exchange(transaction.orderKey, orderKey);
    if (orderKey == before)
        return;
    m_database.run("UPDATE flow_transactions SET order_key = nullif(?, '') WHERE id = ?", orderKey, transaction.id);
    release(firstInOrder(m_database, transaction.flow, before), Phase::Queued, Phase::New);
}

void TransactionStore::extendLease(qint64 id, Instant until) {
    m_database.run("UPDATE flow_transactions SET due_at = ? WHERE id = ?", until, id);
}

bool TransactionStore::resume(qint64 id, const QString& step) {
    std::optional<Transaction> transaction = find(id);
    if (!transaction || transaction->step != step)
        return false;
    if (transaction->phase == Phase::Handling || transaction->isStranded()) {
        // It cannot go on now, but what it knew of the step no longer holds, and so the key must stay.
        transaction->record(step).set(StepRecord::Refused, false);
        transaction->record(step).set(StepRecord::InDoubt);
        transaction->tries.overtaken = true;
        save(*transaction, transaction->phase, transaction->dueAt);
        return false;
    }
    constexpr std::array Resumable{Phase::Waiting, Phase::Sleeping, Phase::Recovering, Phase::Parked};
    if (!std::ranges::contains(Resumable, transaction->phase))
        return false;
    // Due since its start, so that it does not queue behind newer work.
    save(*transaction, Phase::Waiting, std::min(transaction->startedAt, m_scope.now()));
    return true;
}

void TransactionStore::record(const Transaction& transaction, const Event& event) {
    m_events.add(sql::rowOf(transaction.id, m_scope.now(), event.kind, transaction.step, event.title, event.note,
                            event.user, event.key, event.status, event.body));
}

void TransactionStore::flush() {
    m_events.flush();
    if (!m_settled.empty())
        announceSettled(m_scope);
    m_ids.save();
    m_changes.save();
}

} // namespace redrive::engine::flows
