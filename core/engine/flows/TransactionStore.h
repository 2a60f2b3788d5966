#pragma once

#include "core/engine/flows/Flow.h"
#include "core/engine/store/Counter.h"
#include "core/engine/store/WriteScope.h"

namespace redrive::engine::flows {

/// What a new transaction starts from.
struct Input {
    /// A JSON object.
    QByteArray payload;
    QString source;
    QString maker;
    /// The sender's idempotency key, if any: unique within the flow.
    QString requestKey;
    /// The step to start at, which the caller has checked; empty for the first.
    QString skipUntil;
};

/// A line of a transaction's history.
struct Event {
    enum class Kind { Call, Policy, Action, Reply };
    Kind kind = Kind::Call;
    QString title;
    QString note;
    QString user;
    QString key;
    int status = 0;
    /// A call's answer, or the payload that an edit replaced.
    QByteArray body;
};

inline constexpr auto TransactionChanges = "transaction change";
/// What `readTransaction` takes from a row.
inline const QString TransactionColumns =
    QStringLiteral("id, version, flow, step, phase, due_at, parent_id, order_key, source, maker, token, started_at, "
                   "changed_at, change_number, progress, payload");

[[nodiscard]] Transaction readTransaction(sql::Rows& row);
[[nodiscard]] std::optional<Transaction> findTransaction(sql::Database& database, qint64 id);
[[nodiscard]] std::optional<qint64> transactionUnderKey(sql::Database& database, const Flow& flow, const QString& key);
/// As it was before any edit.
[[nodiscard]] QByteArray firstPayloadOf(sql::Database& database, qint64 id);
/// The earliest open transaction that shares an order key.
[[nodiscard]] std::optional<qint64> firstInOrder(sql::Database& database, const QString& flow, const QString& orderKey);

/// The transactions' rows, within one piece of write work. Use one at a time, and call `flush` before the work ends.
class TransactionStore {
public:
    explicit TransactionStore(WriteScope& scope)
        : m_scope(scope), m_database(scope.database()), m_ids(m_database, "transaction"),
          m_changes(m_database, TransactionChanges) {}

    /// Returns the first id; the others follow it. One whose order key cannot be made runs in no order.
    qint64 start(const Flow& flow, std::span<const Input> inputs);
    /// Starts a child for each payload, at the first step of `scope`.
    void startChildren(const Transaction& parent, const Flow& flow, const QString& scope,
                       const QByteArrayList& payloads, const QString& source, const QMap<QString, QByteArray>& fields);

    [[nodiscard]] std::optional<Transaction> find(qint64 id) const { return findTransaction(m_database, id); }
    /// The longest overdue first. Large payloads make the list shorter.
    [[nodiscard]] std::vector<Transaction> due(const Flow& flow, const Step& step, int most) const;
    [[nodiscard]] std::optional<Instant> nextDue(const Flow& flow, const Step& step) const;
    [[nodiscard]] bool hasChild(qint64 parent, Phase from, Phase to) const;

    /// Saves it in a phase, under a new version. Closing one lets whatever waited for it go on.
    void save(Transaction& transaction, Phase phase, std::optional<Instant> dueAt = {});
    /// From now on, a retry that is calling at once does not move in the change feed. Its end will, and the caller must
    /// `announce` those that take long.
    void deferAnnouncements() { m_deferring = true; }
    [[nodiscard]] const std::vector<qint64>& unannounced() const { return m_unannounced; }
    void announce(qint64 id);
    void savePayload(const Transaction& transaction);
    /// Gives a call that is still under way more time, and keeps the version.
    void extendLease(qint64 id, Instant until);
    /// Runs the step's task again with Cue::Wake, if the transaction waits or is parked at that step.
    bool resume(qint64 id, const QString& step);

    void record(const Transaction& transaction, const Event& event);
    void flush();

    /// The transactions that `save` has settled.
    [[nodiscard]] const std::vector<qint64>& settled() const { return m_settled; }

private:
    void releaseAfter(const Transaction& closed);

    WriteScope& m_scope;
    sql::Database& m_database;
    Counter m_ids;
    Counter m_changes;
    std::vector<sql::Value> m_events;
    std::vector<qint64> m_settled;
    bool m_deferring = false;
    std::vector<qint64> m_unannounced;
};

} // namespace redrive::engine::flows
