#include "core/engine/flows/TransactionRows.h"

namespace redrive::engine::flows {

QString payloadOfRow(const QString& condition) {
    return "(SELECT payload FROM flow_payloads p WHERE p.id = flow_transactions.id" + condition + ')';
}

QString transactionColumns(const QString& payload) {
    return "id, version, flow, step, phase, due_at, parent_id, order_key, source, maker, token, started_at, "
           "changed_at, change_number, progress, " +
           payload;
}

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
    static const QString statement = "SELECT " + transactionColumns() + " FROM flow_transactions WHERE id = ?";
    sql::Rows row = database.select(statement, id);
    return row.next() ? std::optional(readTransaction(row)) : std::nullopt;
}

std::optional<qint64> transactionUnderKey(sql::Database& database, const Flow& flow, const QString& key) {
    return database.integer("SELECT id FROM flow_transactions WHERE flow = ? AND request_key = ?", flow.name, key);
}

QByteArray payloadOf(sql::Database& database, qint64 id) {
    sql::Rows row = database.select("SELECT payload FROM flow_payloads WHERE id = ?", id);
    return row.next() ? row.bytes() : QByteArray{};
}

QByteArray firstPayloadOf(sql::Database& database, qint64 id) {
    sql::Rows row = database.select("SELECT coalesce((SELECT body FROM flow_events WHERE transaction_id = t.id AND "
                                    "kind = ? AND length(body) > 0 ORDER BY id LIMIT 1), payload) "
                                    "FROM flow_payloads t WHERE id = ?",
                                    Event::Kind::Action, id);
    return row.next() ? row.bytes() : QByteArray{};
}

std::optional<qint64> firstInOrder(sql::Database& database, const QString& flow, const QString& orderKey) {
    return database.integer(QStringLiteral("SELECT id FROM flow_transactions WHERE flow = ? AND order_key = ? AND "
                                           "phase < 20 ORDER BY id LIMIT 1"),
                            flow, orderKey);
}

} // namespace redrive::engine::flows
