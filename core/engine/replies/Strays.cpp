#include "core/engine/replies/Strays.h"

#include "core/domain/Text.h"
#include "core/engine/replies/RecordNames.h"

namespace redrive::engine::replies {

namespace {

/// A name that more overdue waits share than this points at none of them.
constexpr int MostWaitsAName = 10;

Finding mismatch(const ReplyWait& wait, const StoredReply& stray, const QString& name) {
    constexpr qsizetype BytesQuoted = 300;
    const QString under = stray.correlationId.isEmpty()
                              ? Text::tr("with no correlation id")
                              : Text::tr("under the correlation id %1").arg(stray.correlationId);
    // With spaces between its members, so that it can be wrapped.
    const Json json = Json::parseOrMissing(stray.body);
    const QByteArray text = json.isObject() ? json.pretty() : stray.body;
    return {Diagnosis::IdMismatch,
            Text::tr("No reply came under %1. Reply %2 came %3 %4, and names this record (%5). It reads: %6")
                .arg(wait.correlationId, QString::number(stray.id), stray.origin(), under, name,
                     QString::fromUtf8(text.left(BytesQuoted).replace('\0', ' ')).simplified())};
}

void alertOverdue(WriteScope& scope, flows::TransactionStore& store, const StoredReply& stray, const QString& name) {
    sql::Database& database = scope.database();
    std::vector<qint64> ids;
    for (sql::Rows rows = database.select("SELECT w.id FROM overdue_names n JOIN reply_waits w ON w.id = n.wait_id "
                                          "WHERE n.name = ? AND w.stage = ? LIMIT ?",
                                          name, Stage::Overdue, MostWaitsAName + 1);
         rows.next();)
        ids.push_back(rows.integer());
    if (ids.size() > MostWaitsAName)
        return;
    for (const qint64 id : ids) {
        flows::Transaction transaction = store.find(findWait(database, id).value().transaction).value();
        std::optional<ReplyWait> wait = currentWait(database, transaction);
        if (!wait || wait->id != id || wait->suspect == stray.id || transaction.phase != flows::Phase::Parked)
            continue;
        wait->suspect = stray.id;
        saveWait(database, *wait);
        announceStray(database, stray.id, transaction.id);
        transaction.fault = diagnose(store, transaction, mismatch(*wait, stray, name));
        store.save(transaction, flows::Phase::Parked);
    }
}

} // namespace

ApiError unknownReply(qint64 id) {
    return ApiError::notFound({"error.msg.reply.id.invalid", Text::tr("There is no reply %1.").arg(id), "reply"});
}

void announceStray(sql::Database& database, qint64 id, std::optional<qint64> transaction) {
    Counter changes(database, ReplyChanges);
    database.run("UPDATE replies SET change_number = ?, transaction_id = ? WHERE id = ?", changes.next(), transaction,
                 id);
    changes.save();
}

void keepStray(WriteScope& scope, flows::TransactionStore& store, const Reply& reply, const QString& why) {
    sql::Database& database = scope.database();
    const std::optional<ReplyWait> ended = waitFor(database, reply.correlationId);
    const std::optional<qint64> id = database.insert(
        "INSERT INTO replies (stray_print, correlation_id, source, route, received_at, body, cause, reason) VALUES (?, "
        "?, ?, ?, ?, ?, ?, ?) "
        "ON CONFLICT DO NOTHING",
        stableHash(QByteArray((reply.correlationId + '\n' + reply.source + '\n').toUtf8() + reply.body)),
        reply.correlationId, reply.source, reply.route, scope.now(), reply.body,
        ended ? "reply.contradicting" : "reply.unmatched", why);
    if (!id)
        return;
    announceStray(database, *id, ended ? std::optional(ended->transaction) : std::nullopt);
    if (ended)
        return store.record(store.find(ended->transaction).value(), eventOfReply(reply, why));
    for (const QString& name : namesInReply(reply)) {
        database.run("INSERT INTO stray_names (name, reply_id) VALUES (?, ?)", name, *id);
        alertOverdue(scope, store, {reply, *id}, name);
    }
}

std::optional<Finding> suspectStray(sql::Database& database, ReplyWait& wait, const QStringList& names) {
    std::optional<Finding> found;
    wait.suspect.reset();
    for (const QString& name : names) {
        database.run("INSERT INTO overdue_names (name, wait_id) VALUES (?, ?) ON CONFLICT DO NOTHING", name, wait.id);
        const auto stray = database.integer("SELECT max(r.id) FROM stray_names n JOIN replies r ON r.id = n.reply_id "
                                            "WHERE n.name = ? AND r.wait_id IS NULL AND r.received_at >= ?",
                                            name, wait.openedAt);
        if (stray && !found) {
            wait.suspect = stray;
            announceStray(database, *stray, wait.transaction);
            found = mismatch(wait, findReply(database, *stray).value(), name);
        }
    }
    return found;
}

policies::Fault diagnose(flows::TransactionStore& store, flows::Transaction& transaction, const Finding& finding) {
    transaction.diagnosis = nameOf(finding.diagnosis);
    transaction.evidence = finding.evidence;
    store.record(transaction, {flows::Event::Kind::Policy, titleOf(finding.diagnosis), finding.evidence});
    return {policies::RemoteFault, transaction.diagnosis, finding.evidence};
}

} // namespace redrive::engine::replies
