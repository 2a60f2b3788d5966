#include "core/engine/replies/Waits.h"

#include "core/domain/Text.h"

namespace redrive::engine::replies {

namespace {

constexpr qsizetype ReplyBytesInHistory = 16 << 10;
const QString SelectWaits = QStringLiteral(
    "SELECT id, correlation_id, transaction_id, step, idempotency_key, payload_print, opened_at, stage, repeated, "
    "extensions, deadline, kafka_partition, kafka_offset, reply_id, suspect_id, note FROM reply_waits WHERE ");

ReplyWait readWait(sql::Rows& row) {
    ReplyWait wait{row.integer(), row.text(),      row.integer(), row.text(),   row.text(),           row.integer(),
                   row.instant(), row.as<Stage>(), row.boolean(), row.number(), row.optionalInstant()};
    const std::optional<qint64> partition = row.optionalInteger();
    const qint64 offset = row.integer();
    if (partition)
        wait.position = Position{*partition, offset};
    wait.reply = row.optionalInteger();
    wait.suspect = row.optionalInteger();
    wait.note = row.text();
    return wait;
}

std::optional<ReplyWait> firstWait(sql::Rows row) {
    return row.next() ? std::optional(readWait(row)) : std::nullopt;
}

} // namespace

std::optional<ReplyWait> findWait(sql::Database& database, qint64 id) {
    return firstWait(database.select(SelectWaits + "id = ?", id));
}

std::optional<ReplyWait> waitFor(sql::Database& database, const QString& correlationId) {
    static const QString statement = SelectWaits + "correlation_id = ?";
    return firstWait(database.select(statement, correlationId));
}

std::optional<ReplyWait> currentWait(sql::Database& database, const flows::Transaction& transaction) {
    static const QString statement = SelectWaits + "transaction_id = ? AND step = ? ORDER BY id DESC LIMIT 1";
    const flows::StepRecord* record = transaction.findRecord(transaction.step);
    if (!record || record->is(flows::StepRecord::Finished) || isClosed(transaction.phase))
        return {};
    std::optional<ReplyWait> wait = firstWait(database.select(statement, transaction.id, transaction.step));
    return wait && wait->key == record->key ? wait : std::nullopt;
}

ReplyWait openWait(WriteScope& scope, flows::Transaction& transaction) {
    ReplyWait wait{.transaction = transaction.id,
                   .step = transaction.step,
                   .key = transaction.key(),
                   .payloadPrint = stableHash(transaction.payload),
                   .openedAt = scope.now()};
    for (int round = 1; wait.id == 0; ++round) {
        wait.correlationId = round == 1 ? wait.key : wait.key + '-' + QString::number(round);
        wait.id = scope.database()
                      .insert(QStringLiteral("INSERT INTO reply_waits (correlation_id, transaction_id, step, "
                                             "idempotency_key, payload_print, opened_at, stage) VALUES (?, ?, ?, ?, ?, "
                                             "?, ?) ON CONFLICT DO NOTHING"),
                              wait.correlationId, wait.transaction, wait.step, wait.key, wait.payloadPrint,
                              wait.openedAt, wait.stage)
                      .value_or(0);
    }
    return wait;
}

void saveWait(sql::Database& database, const ReplyWait& wait) {
    const std::optional<Position>& at = wait.position;
    database.run(QStringLiteral(
                     "UPDATE reply_waits SET payload_print = ?, stage = ?, repeated = ?, extensions = ?, deadline = ?, "
                     "kafka_partition = ?, kafka_offset = ?, reply_id = ?, suspect_id = ?, note = ? "
                     "WHERE id = ?"),
                 wait.payloadPrint, wait.stage, wait.repeated, wait.extensions, wait.deadline,
                 at ? std::optional(at->partition) : std::nullopt, at ? std::optional(at->offset) : std::nullopt,
                 wait.reply, wait.suspect, wait.note, wait.id);
}

std::optional<StoredReply> findReply(sql::Database& database, qint64 id) {
    sql::Rows row = database.select(
        QStringLiteral("SELECT correlation_id, body, source, route, wait_id FROM replies WHERE id = ?"), id);
    if (!row.next())
        return {};
    return StoredReply{{row.text(), row.bytes(), row.text(), row.as<Reply::Route>()}, id, row.optionalInteger()};
}

void keepReply(WriteScope& scope, flows::TransactionStore& store, const flows::Transaction& transaction,
               ReplyWait& wait, const Reply& reply) {
    wait.reply = scope.database().insert(
        QStringLiteral("INSERT INTO replies (wait_id, correlation_id, source, route, received_at, body) "
                       "VALUES (?, ?, ?, ?, ?, ?)"),
        wait.id, reply.correlationId, reply.source, reply.route, scope.now(), reply.body);
    store.record(transaction, eventOfReply(reply));
}

flows::Event eventOfReply(const Reply& reply, const QString& note) {
    const Meaning meaning = meaningOf(reply);
    const QString title = meaning.kind == Meaning::Kind::Completed ? Text::tr("Reply %1: completed")
                          : meaning.kind == Meaning::Kind::Error   ? Text::tr("Reply %1: error")
                                                                   : Text::tr("Reply %1: unreadable");
    return {.kind = flows::Event::Kind::Reply,
            .title = title.arg(reply.origin()),
            .note = (note + ' ' + meaning.message).trimmed(),
            .key = reply.correlationId,
            .body = reply.body.left(ReplyBytesInHistory)};
}

std::vector<ReplyWait> waitsOf(sql::Database& database, qint64 transaction) {
    std::vector<ReplyWait> waits;
    for (sql::Rows rows = database.select(SelectWaits + "transaction_id = ? ORDER BY id", transaction); rows.next();)
        waits.push_back(readWait(rows));
    return waits;
}

} // namespace redrive::engine::replies
