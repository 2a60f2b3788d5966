#pragma once

#include "core/engine/flows/FaultHandling.h"

namespace redrive::engine::flows {

/// A call that leaves once the commit is durable.
struct Departure {
    /// The transaction, as it was saved for the call.
    qint64 id = 0;
    qint64 version = 0;
    QString key;
    /// Null for a notice, whose end nobody waits for.
    const Step* step = nullptr;
    Call call;
    /// Spares the answer a read, if nobody has changed the transaction by then.
    std::unique_ptr<Transaction> saved;
    std::chrono::steady_clock::time_point savedAt = std::chrono::steady_clock::now();
};

/// How many more transactions each step may take now. A step that is not listed has no limit.
using Room = QHash<const Step*, int>;

/// Carries transactions through their steps, within one piece of write work, until each has to call out, wait,
/// be parked or end.
class Passage {
public:
    Passage(WriteScope& scope, TransactionStore& store, const Configuration& configuration, Room room = {})
        : m_scope(scope), m_store(store), m_configuration(configuration), m_room(std::move(room)) {}

    /// Takes a transaction that is due. Saving it in its next phase is what clears a RETRY mark.
    void collect(Transaction transaction) { carryOn(transaction); }
    /// Takes one that an operator has marked RETRY. Where its step has room it goes on at once, with no mark saved.
    void collectMarked(Transaction& transaction);
    /// Takes the end of a call. If the transaction has moved on since, the answer is only recorded.
    void answer(Departure& departure, const CallResult& result);

    [[nodiscard]] int roomAt(const Step& step) const { return m_room.value(&step, std::numeric_limits<int>::max()); }
    [[nodiscard]] std::vector<Departure> takeDepartures() { return std::move(m_departures); }

private:
    void carryOn(Transaction& transaction);
    void carry(Transaction& transaction, const Flow& flow, StepContext::Cue cue, const Departure* departure = nullptr,
               const CallResult* result = nullptr);
    /// Saves the transaction and returns false if it cannot start this step now.
    [[nodiscard]] bool admit(Transaction& transaction, const Flow& flow, const Step& step);
    [[nodiscard]] Result<const Step*> complete(Transaction& transaction, const Flow& flow, const Step& step,
                                               const Done& done);
    void depart(Transaction& transaction, const Step& step, std::optional<Call> call);
    [[nodiscard]] FaultHandling faults(Transaction& transaction, const Flow& flow) const;

    WriteScope& m_scope;
    TransactionStore& m_store;
    const Configuration& m_configuration;
    Room m_room;
    std::vector<Departure> m_departures;
};

/// How long a call may go unrecorded before its caller is taken for dead. SQLite's one engine knows its own calls, so
/// there they get a lease only when it loses track: see `joinTeam`.
[[nodiscard]] Duration leaseOf(const Step& step);

} // namespace redrive::engine::flows
