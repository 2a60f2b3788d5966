#include "core/engine/controls/Retention.h"

#include "core/domain/CommandStatus.h"
#include "core/engine/commands/Catalog.h"
#include "core/engine/flows/Transaction.h"
#include "core/engine/store/Repeating.h"
#include "core/engine/store/Retired.h"

namespace redrive::engine {

namespace {

/// Small, so that commands get their turns in between.
constexpr qint64 IdsAStretch = 500;

/// A kind of command, and the id in its path.
using Aim = std::pair<const CommandType*, qint64>;

/// Whether the failure's own request has since succeeded: under its key, or under the one that desks derive for it.
bool wasMadeGood(sql::Database& database, qint64 id) {
    return database
        .integer("SELECT 1 FROM commands f JOIN commands s ON s.idempotency_key IN (f.original_key, 'rd-' || f.id) AND "
                 "s.action_name = f.action_name AND s.entity_name = f.entity_name AND s.deleted = 0 "
                 "WHERE f.id = ? AND s.status = 1 AND s.target_id = f.target_id AND s.body = f.body",
                 id)
        .has_value();
}

/// The successes of a stretch that may go. A desk judges an open case by the later successes that look like it, so
/// from an open one on, everything with its aim stays. So does whatever closed a case or passed a checker.
std::vector<qint64> spareCommands(sql::Database& database, qint64 after, Instant before, QSet<Aim>& open) {
    std::vector<qint64> spare;
    for (sql::Rows rows = database.select(
             "SELECT action_name, entity_name, target_id, id, status, CASE WHEN made_at < ? AND checker_id IS NULL AND "
             "original_key NOT LIKE 'rd-%' AND length(body) > ? AND NOT EXISTS (SELECT 1 FROM commands f WHERE "
             "f.idempotency_key <> f.original_key AND f.original_key = c.original_key) THEN 1 ELSE 0 END "
             "FROM commands c WHERE id > ? AND id <= ? ORDER BY id",
             before, retiredForm({}).size(), after, after + IdsAStretch);
         rows.next();) {
        const QString action = rows.text();
        const Aim aim{&commandType(action, rows.text()), rows.integer()};
        const qint64 id = rows.integer();
        const auto status = rows.as<CommandStatus>();
        if (aim.first->area != CommandType::Area::Ledger || open.contains(aim) || status == CommandStatus::Rejected)
            continue;
        if (status != CommandStatus::Processed && !wasMadeGood(database, id))
            open.insert(aim);
        else if (status == CommandStatus::Processed && rows.boolean())
            spare.push_back(id);
    }
    return spare;
}

/// Those that completed without ever being a case, once their parent has too.
std::vector<qint64> spareTransactions(sql::Database& database, qint64 after, Instant before) {
    using flows::Phase;
    std::vector<qint64> spare;
    for (sql::Rows rows = database.select(
             "SELECT id FROM flow_transactions t WHERE id > ? AND id <= ? AND phase = ? AND change_number IS NULL AND "
             "changed_at < ? AND (SELECT substr(payload, 1, ?) FROM flow_payloads b WHERE b.id = t.id) <> ? AND "
             "(parent_id IS NULL OR EXISTS (SELECT 1 FROM "
             "flow_transactions p WHERE p.id = t.parent_id AND p.phase = t.phase AND p.change_number IS NULL)) AND NOT "
             "EXISTS (SELECT 1 FROM replies r WHERE r.change_number > 0 AND r.transaction_id = t.id)",
             after, after + IdsAStretch, Phase::Completed, before, RetiredStart.size(), RetiredStart.toByteArray());
         rows.next();)
        spare.push_back(rows.integer());
    return spare;
}

/// Where a kind of work keeps its bodies.
struct Shelf {
    QString table;
    QString column;
    std::function<std::vector<qint64>(sql::Database&, qint64 after)> spare;
    /// Removes what else belongs to a row, if anything does.
    QString removal;
};

void retire(sql::Database& database, const Shelf& shelf, qint64 id) {
    QByteArray body;
    if (sql::Rows row = database.select(QString("SELECT %1 FROM %2 WHERE id = ?").arg(shelf.column, shelf.table), id);
        row.next())
        body = row.bytes();
    // Another engine may have been first.
    if (body.startsWith(RetiredStart))
        return;
    database.run(QString("UPDATE %1 SET %2 = ? WHERE id = ?").arg(shelf.table, shelf.column), retiredForm(body), id);
    if (!shelf.removal.isEmpty())
        database.run(shelf.removal, id);
}

/// What a reader finds spare stays so, since nothing reopens a success.
Result<> clearShelf(Readers& readers, Writer& writer, const Shelf& shelf, const std::stop_token& stop) {
    qint64 last = 0;
    qint64 retired = 0;
    Result<> going = readers.readAndWait(
        [&](sql::Database& database) { last = database.integer("SELECT max(id) FROM " + shelf.table).value_or(0); });
    for (qint64 after = 0; going && after < last && !stop.stop_requested(); after += IdsAStretch) {
        std::vector<qint64> spare;
        going = readers.readAndWait([&](sql::Database& database) { spare = shelf.spare(database, after); });
        if (!going || spare.empty())
            continue;
        going = writer.writeAndWait([&](WriteScope& scope) {
            for (const qint64 id : spare)
                retire(scope.database(), shelf, id);
        });
        retired += going ? std::ssize(spare) : 0;
    }
    if (retired > 0)
        qInfo("Retention removed %lld bodies from %s.", retired, qUtf8Printable(shelf.table));
    return going;
}

} // namespace

Retention::Retention(Readers& readers, Writer& writer, Clock clock)
    : m_readers(readers), m_writer(writer), m_clock(std::move(clock)),
      m_thread(repeating([this](const std::stop_token& stop) {
          round(stop);
          return std::chrono::seconds(1);
      })) {}

void Retention::round(const std::stop_token& stop) {
    const Instant now = m_clock();
    Terms terms{std::chrono::floor<std::chrono::days>(now)};
    Result<> going = m_readers.readAndWait([&](sql::Database& database) {
        const QString days = "SELECT number_value FROM settings WHERE name = ? AND enabled = 1";
        terms.commandDays = database.integer(days, CommandRetentionSetting);
        terms.transactionDays = database.integer(days, TransactionRetentionSetting);
    });
    if (!going || terms == m_done)
        return;
    if (terms.commandDays) {
        QSet<Aim> open;
        const auto spare = [&](sql::Database& database, qint64 after) {
            return spareCommands(database, after, now - std::chrono::days(*terms.commandDays), open);
        };
        going = clearShelf(m_readers, m_writer, {"commands", "body", spare}, stop);
    }
    if (going && terms.transactionDays) {
        const auto spare = [&](sql::Database& database, qint64 after) {
            return spareTransactions(database, after, now - std::chrono::days(*terms.transactionDays));
        };
        going =
            clearShelf(m_readers, m_writer,
                       {"flow_payloads", "payload", spare, "DELETE FROM flow_events WHERE transaction_id = ?"}, stop);
    }
    if (going)
        m_done = terms;
}

} // namespace redrive::engine
