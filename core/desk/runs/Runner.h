#pragma once

#include "core/desk/runs/Awaited.h"
#include "core/desk/runs/Backlog.h"
#include "core/desk/runs/Brake.h"
#include "core/desk/runs/Dispatcher.h"

namespace redrive::desk {

class Index;
class RunBook;

/// Sends a run in rounds: look again, judge and store a batch, send it, record what became of it.
class Runner {
public:
    Runner(Desk& desk, Run run, client::ServerKind server, Backlog backlog);

    /// Returns when the run is finished, paused or cancelled, or the desk is closing. The caller winds it up.
    [[nodiscard]] Result<> send(const std::function<void(const Run&)>& progress);

private:
    using SteadyTime = Dispatcher::SteadyTime;

    [[nodiscard]] std::vector<Outgoing> claim(Index& index);
    [[nodiscard]] Result<> dispatchAndLook(std::vector<Outgoing>& batch);
    void dispatch(std::vector<Outgoing>& batch);
    void settle(Index& index, std::vector<Outgoing>& batch, bool looked);
    void settleOne(Index& index, RunBook& book, Outgoing& sent, bool looked);
    void stopIfDue(Index& index);

    void noteTrouble(const Error& problem, bool whenSending);
    void noteReply(const Reply& reply);
    [[nodiscard]] size_t batchLimit() const;
    [[nodiscard]] bool isRunning();
    void waitForNextRound();

    Desk& m_desk;
    Run m_run;
    /// Null unless the queue sends a batch as one request.
    const BulkRules* m_bulk;
    Backlog m_backlog;
    Awaited m_awaited;
    Dispatcher m_dispatcher;
    Brake m_brake;
    /// Accounts with a request whose outcome this run has given up waiting for.
    BusyAccounts m_abandoned;
    size_t m_batchSize = 16;

    struct Trouble {
        SteadyTime since;
        Error latest;
        bool whenSending = false; ///< A server that answers looks may still refuse commands.
    };
    std::optional<Trouble> m_trouble;

    bool m_running = true;
    int m_stopRequestsSeen = -1;
    SteadyTime m_stateReadAt;
};

} // namespace redrive::desk
