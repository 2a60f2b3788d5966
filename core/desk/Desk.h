#pragma once

#include "core/client/Connection.h"
#include "core/client/Server.h"
#include "core/desk/Case.h"
#include "core/desk/index/Access.h"
#include "core/domain/Worker.h"
#include "core/sql/Database.h"

#include <atomic>
#include <functional>
#include <memory>

namespace redrive::client {
class Api;
}

namespace redrive::desk {

class Index;
class Sharing;
class Sync;

struct DeskOptions {
    client::Connection connection;
    client::Secrets secrets;
    /// Holds one index and journal for each server and tenant.
    QString stateFolder;
    /// Opens the index last used at this address without waiting for the server; the first sync signs in.
    bool offlineFirst = false;
    Clock clock = systemNow;
    /// How long a run rides out an outage, or waits for one outcome.
    Duration patience = std::chrono::seconds(30);
    Duration requestTimeout = std::chrono::seconds(60);
};

struct SyncProgress {
    qint64 read = 0;
    qint64 remaining = 0;
};

/// An operator's side of one server. The functions that take a Desk are its features (Cases.h, Plan.h, Runs.h,
/// Journal.h, Controls.h). All of them block, and any thread may call them at any time; those that say so use the
/// network, and the rest only the local index. Several processes may share one state folder.
class Desk {
public:
    [[nodiscard]] static Result<std::unique_ptr<Desk>> open(DeskOptions options);
    /// Calls on other threads must have returned: see `interrupt`.
    ~Desk();
    Q_DISABLE_COPY_MOVE(Desk)

    /// Brings the index up to date, one sync at a time. `progress` is called on another thread. Fails with Conflict
    /// when another store now answers at this address: open the desk again.
    [[nodiscard]] Result<> sync(const std::function<void(SyncProgress)>& progress = {});
    /// The same for a run's look before sending: it skips other queues, and settings read in the last two seconds.
    [[nodiscard]] Result<> lookAgain(Queue queue) { return lookAgainLater(queue).get(); }
    [[nodiscard]] std::future<Result<>> lookAgainLater(Queue queue);

    /// Tells the team, if there is one, what this desk has done. Every sync does so too.
    [[nodiscard]] Result<> share();
    /// Runs `work(Sharing&)`: on the sync thread, unless the desk works alone and so need not wait for it.
    template <class Work> [[nodiscard]] auto withSharing(Work work) {
        return options().connection.hasTeam() ? m_syncThread.call([&] { return work(*m_sharing); }) : work(*m_sharing);
    }

    /// For closing down: syncs and runs return within about a second, and runs can be resumed later.
    void interrupt();
    [[nodiscard]] bool isInterrupted() const { return m_interrupted; }

    [[nodiscard]] const DeskOptions& options() const { return m_options; }
    [[nodiscard]] client::Api& api() const { return *m_api; }
    /// Where this server's index lies.
    [[nodiscard]] const QString& folder() const { return m_folder; }

    /// Runs `work(Index&)` on the index's thread, against one state of the index. `work` must not use the Desk.
    template <class Work> [[nodiscard]] auto read(Work work) { return within(Access::Read, std::move(work)).get(); }
    /// The same in a writing transaction, which commits unless a statement fails.
    template <class Work> [[nodiscard]] auto write(Work work) { return within(Access::Write, std::move(work)).get(); }
    /// The same for what was read from the server, without waiting: see Access::Copy.
    template <class Work> [[nodiscard]] auto copyLater(Work work) { return within(Access::Copy, std::move(work)); }

    /// Rises whenever this process asks a run to stop, so that the run notices at once.
    std::atomic<int> stopRequests = 0;

private:
    Desk(DeskOptions options, std::unique_ptr<client::Api> api, QString folder);
    void transact(Access access, const std::function<void(Index&)>& work);

    template <class Work> auto within(Access access, Work work) {
        using Value = typename sql::AsResult<std::invoke_result_t<Work, Index&>>::Type;
        return m_indexThread.post([this, access, work = std::move(work)]() mutable {
            return sql::guarded([&] {
                std::optional<Value> value;
                transact(access, [&](Index& index) {
                    if constexpr (std::is_void_v<std::invoke_result_t<Work, Index&>>) {
                        work(index);
                        value.emplace();
                    } else {
                        value.emplace(work(index));
                    }
                });
                return std::move(*value);
            });
        });
    }

    DeskOptions m_options;
    std::unique_ptr<client::Api> m_api;
    QString m_folder;
    std::atomic<bool> m_interrupted = false;
    std::unique_ptr<Index> m_index;
    std::unique_ptr<Sharing> m_sharing;
    std::unique_ptr<Sync> m_sync;
    Worker m_indexThread{"index"};
    Worker m_syncThread{"sync"};
};

} // namespace redrive::desk
