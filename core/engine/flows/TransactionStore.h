#pragma once

#include "core/engine/flows/TransactionRows.h"
#include "core/engine/store/Counter.h"
#include "core/engine/store/WriteScope.h"
#include "core/sql/RowBatch.h"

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

inline constexpr auto TransactionChanges = "transaction change";

/// Empty if it runs in no order.
[[nodiscard]] QString orderKeyOf(const Flow& flow, const QByteArray& payload, WriteScope& scope);

/// The transactions' rows, within one piece of write work. Use one at a time, and call `flush` before the work ends.
class TransactionStore {
public:
    explicit TransactionStore(WriteScope& scope);

    /// Returns the first id; the others follow it. One whose order key cannot be made runs in no order.
    qint64 start(const Flow& flow, std::span<const Input> inputs);
    /// Starts a child for each payload, at the first step of `scope`.
    void startChildren(const Transaction& parent, const Flow& flow, const QString& scope,
                       const QByteArrayList& payloads, const QString& source, const QMap<QString, QByteArray>& fields);

    [[nodiscard]] std::optional<Transaction> find(qint64 id);
    /// Reads in one statement those that `find` is about to be asked for.
    void readAhead(const std::vector<qint64>& ids);
    /// The same for `isKnownToBeCurrent`, which knows of no others.
    void readVersions(const std::vector<qint64>& ids);
    [[nodiscard]] bool isKnownToBeCurrent(const Transaction& copy) const;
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
    /// An edit that changes its order key moves it to that key's line.
    void savePayload(Transaction& transaction, const Flow& flow);
    /// Gives a call that is still under way more time, and keeps the version.
    void extendLease(qint64 id, Instant until);
    /// Runs the step's task again with Cue::Wake, if the transaction waits or is parked at that step.
    bool resume(qint64 id, const QString& step);

    void record(const Transaction& transaction, const Event& event);
    void flush();

    /// The transactions that `save` has settled.
    [[nodiscard]] const std::vector<qint64>& settled() const { return m_settled; }

private:
    void release(std::optional<qint64> id, Phase from, Phase to);
    void releaseAfter(const Transaction& closed);

    WriteScope& m_scope;
    sql::Database& m_database;
    Counter m_ids;
    Counter m_changes;
    /// Each until it is saved.
    std::unordered_map<qint64, Transaction> m_readAhead;
    QHash<qint64, qint64> m_versions;
    sql::RowBatch m_events;
    std::vector<qint64> m_settled;
    bool m_deferring = false;
    std::vector<qint64> m_unannounced;
};

} // namespace redrive::engine::flows
