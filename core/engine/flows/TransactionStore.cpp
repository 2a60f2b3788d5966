#include "core/engine/flows/TransactionStore.h"

#include "core/engine/team/Members.h"

#include <QRandomGenerator>

namespace redrive::engine::flows {

namespace {

constexpr qsizetype MostBytesCollected = 32 << 20;

sql::Value textOrNull(const QString& text) {
    return text.isEmpty() ? sql::Value{} : text;
}

QString orderKeyOf(const Flow& flow, const Input& input, WriteScope& scope) {
    if (!flow.orderKey)
        return {};
    const Transaction probe{.payload = input.payload};
    return QString::fromUtf8(flow.orderKey->fill(Values(probe, scope)).value_or(Template::Filled{}).shown);
}

/// For a file's records, which differ only in source and payload: binding the rest for each would cost more than
/// storing it.
qint64 startPlain(WriteScope& scope, Counter& ids, const Flow& flow, std::span<const Input> inputs) {
    std::vector<sql::Value> values;
    values.reserve(inputs.size() * 3);
    for (const Input& input : inputs) {
        values.emplace_back(ids.next());
        values.push_back(sql::bound(input.source));
        values.emplace_back(input.payload);
    }
    const sql::Value now = sql::bound(scope.now());
    const std::array<sql::Value, 6> shared{flow.name,
                                           flow.next({})->name,
                                           sql::bound(Phase::New),
                                           now,
                                           now,
                                           qint64(QRandomGenerator::system()->generate64() >> 2)};
    scope.database().runRows(
        "INSERT OR FAIL INTO flow_transactions (flow, step, phase, due_at, started_at, token, maker, id, source, "
        "payload) SELECT ?, ?, ?, ?, ?, ? + column1, '', column1, column2, column3 FROM ({ROWS})",
        3, values, shared);
    return values.empty() ? 0 : std::get<qint64>(values.front());
}

} // namespace

Transaction readTransaction(sql::Rows& row) {
    Transaction transaction{row.integer(),         row.integer(),         row.text(), row.text(), row.as<Phase>(),
                            row.optionalInstant(), row.optionalInteger(), row.text(), row.text(), row.text(),
                            row.integer(),         row.instant()};
    transaction.changedAt = row.optionalInstant().value_or(transaction.startedAt);
    transaction.noticed = row.optionalInteger().has_value();
    transaction.unpackProgress(row.view());
    transaction.payload = row.bytes();
    return transaction;
}

std::optional<Transaction> findTransaction(sql::Database& database, qint64 id) {
    static const QString statement = "SELECT " + TransactionColumns + " FROM flow_transactions WHERE id = ?";
    sql::Rows row = database.select(statement, id);
    return row.next() ? std::optional(readTransaction(row)) : std::nullopt;
}

std::optional<qint64> transactionUnderKey(sql::Database& database, const Flow& flow, const QString& key) {
    return database.integer("SELECT id FROM flow_transactions WHERE flow = ? AND request_key = ?", flow.name, key);
}

QByteArray firstPayloadOf(sql::Database& database, qint64 id) {
    sql::Rows row = database.select("SELECT coalesce((SELECT body FROM flow_events WHERE transaction_id = t.id AND "
                                    "kind = ? AND length(body) > 0 ORDER BY id LIMIT 1), payload) "
                                    "FROM flow_transactions t WHERE id = ?",
                                    Event::Kind::Action, id);
    return row.next() ? row.bytes() : QByteArray{};
}

std::optional<qint64> firstInOrder(sql::Database& database, const QString& flow, const QString& orderKey) {
    return database.integer(QStringLiteral("SELECT id FROM flow_transactions WHERE flow = ? AND order_key = ? AND "
                                           "phase < 20 ORDER BY id LIMIT 1"),
                            flow, orderKey);
}

qint64 TransactionStore::start(const Flow& flow, std::span<const Input> inputs) {
    const auto isPlain = [](const Input& input) {
        return input.maker.isEmpty() && input.requestKey.isEmpty() && input.skipUntil.isEmpty();
    };
    if (m_database.dialect() == sql::Dialect::Sqlite && !flow.orderKey && std::ranges::all_of(inputs, isPlain))
        return startPlain(m_scope, m_ids, flow, inputs);
    constexpr int Columns = 12;
    const sql::Value now = sql::bound(m_scope.now());
    const QString& firstStep = flow.next({})->name;
    const quint64 chance = QRandomGenerator::system()->generate64();
    QSet<QString> ordered;
    std::vector<sql::Value> values;
    values.reserve(inputs.size() * Columns);
    for (const Input& input : inputs) {
        const QString orderKey = orderKeyOf(flow, input, m_scope);
        bool queued = false;
        if (!orderKey.isEmpty()) {
            queued = ordered.contains(orderKey) || firstInOrder(m_database, flow.name, orderKey);
            ordered.insert(orderKey);
        }
        const qint64 id = m_ids.next();
        values.insert(values.end(), {id, flow.name, input.skipUntil.isEmpty() ? firstStep : input.skipUntil,
                                     sql::bound(queued ? Phase::Queued : Phase::New), queued ? sql::Value{} : now,
                                     textOrNull(orderKey), textOrNull(input.requestKey), sql::bound(input.source),
                                     sql::bound(input.maker), qint64(chance + quint64(id)), now, input.payload});
    }
    m_database.insertRows("INSERT INTO flow_transactions (id, flow, step, phase, due_at, order_key, request_key, "
                          "source, maker, token, started_at, payload)",
                          Columns, values);
    return values.empty() ? 0 : std::get<qint64>(values.front());
}

void TransactionStore::startChildren(const Transaction& parent, const Flow& flow, const QString& scope,
                                     const QByteArrayList& payloads, const QString& source,
                                     const QMap<QString, QByteArray>& fields) {
    const sql::Value now = sql::bound(m_scope.now());
    const QByteArray progress = Transaction{.scope = scope, .status = parent.status, .fields = fields}.packProgress();
    std::vector<sql::Value> values;
    for (const QByteArray& payload : payloads) {
        values.insert(values.end(),
                      {m_ids.next(), flow.name, flow.next(scope)->name, sql::bound(Phase::New), now, parent.id, source,
                       parent.maker, qint64(QRandomGenerator::global()->generate64()), now, progress, payload});
    }
    m_database.insertRows("INSERT INTO flow_transactions (id, flow, step, phase, due_at, parent_id, source, maker, "
                          "token, started_at, progress, payload)",
                          12, values);
}

std::vector<Transaction> TransactionStore::due(const Flow& flow, const Step& step, int most) const {
    static const QString statement = "SELECT " + TransactionColumns +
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

void TransactionStore::releaseAfter(const Transaction& closed) {
    const auto release = [&](std::optional<qint64> id, Phase from, Phase to) {
        if (std::optional<Transaction> waiting = id ? find(*id) : std::nullopt; waiting && waiting->phase == from)
            save(*waiting, to, m_scope.now());
    };
    if (!closed.orderKey.isEmpty())
        release(firstInOrder(m_database, closed.flow, closed.orderKey), Phase::Queued, Phase::New);
    if (!closed.parent)
        return;
    if (!hasChild(*closed.parent, Phase::Queued, Phase::Halted)) {
        release(closed.parent, Phase::Waiting, Phase::Waiting);
        release(closed.parent, Phase::Handling, Phase::Handling);
    } else if (closed.phase == Phase::Completed && closed.failures > 0 &&
               !hasChild(*closed.parent, Phase::Recovering, Phase::Parked)) {
        const QString halted = "SELECT id FROM flow_transactions WHERE parent_id = ? AND phase = ? LIMIT 1";
        while (const auto sibling = m_database.integer(halted, *closed.parent, Phase::Halted))
            release(sibling, Phase::Halted, Phase::Marked);
    }
}

void TransactionStore::announce(qint64 id) {
    if (m_database.integer("SELECT change_number FROM flow_transactions WHERE id = ?", id))
        m_database.run("UPDATE flow_transactions SET change_number = ? WHERE id = ?", m_changes.next(), id);
}

void TransactionStore::savePayload(const Transaction& transaction) {
    m_database.run("UPDATE flow_transactions SET payload = ? WHERE id = ?", transaction.payload, transaction.id);
}

void TransactionStore::extendLease(qint64 id, Instant until) {
    m_database.run("UPDATE flow_transactions SET due_at = ? WHERE id = ?", until, id);
}

bool TransactionStore::resume(qint64 id, const QString& step) {
    std::optional<Transaction> transaction = find(id);
    constexpr std::array Resumable{Phase::Waiting, Phase::Sleeping, Phase::Recovering, Phase::Parked};
    if (!transaction || transaction->step != step || std::ranges::count(Resumable, transaction->phase) == 0)
        return false;
    // Due since its start, so that it does not queue behind newer work.
    save(*transaction, Phase::Waiting, std::min(transaction->startedAt, m_scope.now()));
    return true;
}

void TransactionStore::record(const Transaction& transaction, const Event& event) {
    using sql::bound;
    m_events.insert(m_events.end(),
                    {transaction.id, bound(m_scope.now()), bound(event.kind), transaction.step, bound(event.title),
                     bound(event.note), bound(event.user), bound(event.key), bound(event.status), bound(event.body)});
}

void TransactionStore::flush() {
    if (!m_events.empty())
        m_database.insertRows("INSERT INTO flow_events (transaction_id, happened_at, kind, step, title, note, "
                              "user_name, idempotency_key, status_code, body)",
                              10, std::exchange(m_events, {}));
    if (!m_settled.empty())
        announceSettled(m_scope);
    m_ids.save();
    m_changes.save();
}

} // namespace redrive::engine::flows
