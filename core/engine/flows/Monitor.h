#pragma once

#include "core/engine/flows/HttpCaller.h"
#include "core/engine/flows/Pace.h"
#include "core/engine/flows/Passage.h"
#include "core/engine/flows/Watchers.h"
#include "core/engine/store/Writer.h"

#include <QThreadPool>

namespace redrive::engine::flows {

/// Keeps the flows moving. Each round is one piece of write work: it records the calls that have ended, and collects
/// what is new, marked RETRY or due. The round's calls leave after its commit. Any thread may use it.
class Monitor {
public:
    Monitor(const Configuration& configuration, Writer& writer, replies::Broker& broker, Clock clock);
    /// Gives the calls under way a moment to end. The others are repeated at the next start, under their keys.
    ~Monitor();
    Q_DISABLE_COPY_MOVE(Monitor)

    /// Whether it took over the stored transactions. If not, it moves none, and the engine must not start.
    [[nodiscard]] const Result<>& adopted() const { return m_adopted; }

    /// Starts transactions as part of the caller's write work. Returns the first id; the others follow it.
    qint64 start(WriteScope& scope, const Flow& flow, std::span<const Input> inputs);
    /// See TransactionStore::resume.
    bool resume(WriteScope& scope, qint64 id, const QString& step);
    /// Runs operators' actions as write work. What they retry leaves after that one commit, as far as there is room.
    void act(std::function<Answer(WriteScope&, TransactionStore&, Passage&)> work, Respond respond);
    /// Flushes a store that the caller's write work has used, and follows up on what it did.
    void finish(TransactionStore& store);
    /// Asks for a round. Inside write work that is safe too, since the round comes after it.
    void wake();

    [[nodiscard]] const std::shared_ptr<Watchers>& watchers() const { return m_watchers; }
    [[nodiscard]] HttpCaller& caller() { return m_caller; }

private:
    struct Ended {
        std::shared_ptr<Departure> departure;
        CallResult result;
    };
    /// Shared with the calls, which may end after the monitor has.
    struct Mailbox {
        std::mutex mutex;
        std::condition_variable changed;
        std::vector<Ended> ended;
        std::vector<qint64> settled;
        /// Calls that other write work has stored.
        std::vector<Departure> leaving;
        std::vector<qint64> unannounced;
        /// What the last round left.
        Room room;
        /// Whether calls end so quickly that the feed need not show them leaving.
        bool brisk = false;
        /// How many ends are worth a round.
        size_t enough = 1;
        bool woken = true;
    };
    struct Round {
        std::vector<Departure> departures;
        std::vector<qint64> settled;
        Instant nextDue = Instant::max();
    };

    void serve(const std::stop_token& stop);
    void awaitWork(Watchers::SteadyTime until, std::vector<Ended>& ended, std::vector<qint64>& settled);
    void publishRoom(bool stopping);
    [[nodiscard]] Room roomAfter(const std::vector<Ended>& ended, bool stopping) const;
    [[nodiscard]] Round runRound(WriteScope& scope, const std::vector<Ended>& ended, const Room& room,
                                 Watchers::SteadyTime now);
    void send(std::vector<Departure> departures);

    const Configuration& m_configuration;
    Writer& m_writer;
    replies::Broker& m_broker;
    Clock m_clock;
    Result<> m_adopted;
    std::shared_ptr<Mailbox> m_mailbox = std::make_shared<Mailbox>();
    /// The calls whose ends are not recorded yet: their transactions, and how many at each step.
    QSet<qint64> m_calling;
    QHash<const Step*, int> m_callsAt;
    Pace m_pace;
    /// The retries that the feed has not shown yet, and when it must.
    QHash<qint64, Watchers::SteadyTime> m_unannounced;
    std::shared_ptr<Watchers> m_watchers = std::make_shared<Watchers>();
    HttpCaller m_caller;
    QThreadPool m_errands;
    std::jthread m_thread;
};

} // namespace redrive::engine::flows
