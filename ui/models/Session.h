#pragma once

#include "core/desk/Desk.h"
#include "core/desk/Runs.h"
#include "core/desk/Status.h"

#include <QElapsedTimer>
#include <QPointer>
#include <QThreadPool>
#include <QTimer>

#include <map>

namespace redrive::ui {

class Query;

/// The window's hold on one desk. It keeps the index in sync, and is the only way to call the desk: `work(Desk&)`
/// runs on another thread, so it must capture values only, and `handler(answer)` runs on this one, unless `receiver`
/// is gone by then.
class Session : public QObject {
    Q_OBJECT
public:
    Session(std::unique_ptr<desk::Desk> desk, desk::Status first);
    /// Interrupts the sync and the runs, which can be resumed later, and waits for them.
    ~Session() override;

    /// For work on the local index. Where only the latest answer counts, use a Query.
    template <class Work, class Handler> void read(QObject* receiver, Work work, Handler handler) {
        call(m_reads, receiver, std::move(work), std::move(handler));
    }
    /// For work that waits for the network or takes long. It gets a thread of its own.
    template <class Work, class Handler> void fetch(QObject* receiver, Work work, Handler handler) {
        call(m_longWork, receiver, std::move(work), std::move(handler));
    }
    /// The same for work that changes something: the screens are refreshed after it.
    template <class Work, class Handler> void change(QObject* receiver, Work work, Handler handler) {
        fetch(this, std::move(work),
              [this, guard = QPointer<QObject>(receiver), handler = std::move(handler)](auto&& answer) {
                  readStatus();
                  if (guard)
                      handler(std::forward<decltype(answer)>(answer));
              });
    }

    /// Stores a confirmed plan and sends it. The run goes on whatever becomes of `receiver`.
    void start(std::shared_ptr<const desk::Plan> plan, const desk::RunOptions& options, QObject* receiver,
               const std::function<void(const Result<desk::RunId>&)>& handler);
    void resume(desk::RunId id);
    void pause(desk::RunId id);
    void cancel(desk::RunId id);

    /// Syncs at once, or right after the sync under way.
    void syncNow();
    /// The pause between one sync's end and the next one's start.
    void setPollInterval(Duration interval) { m_poll.setInterval(interval); }

    [[nodiscard]] const client::Connection& connection() const { return m_desk->options().connection; }
    [[nodiscard]] const desk::Status& status() const { return m_status; }
    [[nodiscard]] const client::Account& account() const { return m_status.server.account; }
    [[nodiscard]] const client::Settings& settings() const { return m_status.server.settings; }
    /// By the server's clock.
    [[nodiscard]] Instant now() const { return m_status.now + Duration(m_sinceStatus.elapsed()); }
    /// Newest first.
    [[nodiscard]] const std::vector<desk::Run>& runs() const { return m_runs; }
    /// Why the last sync failed.
    [[nodiscard]] const std::optional<Error>& syncError() const { return m_syncError; }
    /// Set while a sync has more to read.
    [[nodiscard]] const std::optional<desk::SyncProgress>& syncProgress() const { return m_syncProgress; }
    /// Whether a sync has ended since the session began, the last one well, and no backlog is being read.
    [[nodiscard]] bool isUpToDate() const { return m_hasSynced && !m_syncError && !m_syncProgress; }
    /// How far this user had seen when their last session ended.
    [[nodiscard]] std::optional<Instant> lastVisit() const { return m_lastVisit; }
    /// Why nothing can be sent to the server now; empty when it can.
    [[nodiscard]] QString whyNotSend() const;

signals:
    /// The status or the state of the sync was read anew.
    void statusChanged();
    /// Cases, runs, the journal or the settings changed, or enough time has passed to change what they mean.
    void changed();
    /// A run that this window was sending has finished or stopped.
    void runStopped(const redrive::desk::Run& run);
    /// Something that no screen waits for went wrong.
    void failed(const redrive::Error& error);

private:
    template <class Work, class Handler> void call(QThreadPool& pool, QObject* receiver, Work work, Handler handler) {
        pool.start([this, guard = QPointer<QObject>(receiver), work = std::move(work), handler = std::move(handler)] {
            auto answer = std::make_shared<std::invoke_result_t<Work, desk::Desk&>>(work(*m_desk));
            post([guard, handler, answer] {
                if (guard)
                    handler(std::move(*answer));
            });
        });
    }
    /// From any thread: runs `task` on the session's.
    void post(const std::function<void()>& task);
    void finishSync(const Result<>& synced);
    void readStatus();
    void readStatusSoon();
    void report(const Result<>& result);

    std::unique_ptr<desk::Desk> m_desk;
    desk::Status m_status;
    std::vector<desk::Run> m_runs;
    std::optional<Error> m_syncError;
    std::optional<desk::SyncProgress> m_syncProgress;
    std::optional<Instant> m_lastVisit;
    bool m_hasSynced = false;
    enum class Sending { Going, Pausing, ToGoOn };
    /// The runs that a thread of this session is busy with.
    std::map<desk::RunId, Sending> m_sending;
    bool m_syncing = false;
    bool m_syncAgain = false;
    QElapsedTimer m_sinceStatus;
    QElapsedTimer m_sinceChange;
    QTimer m_poll;
    QTimer m_throttle;
    Query* m_statusQuery;
    QThreadPool m_reads;
    QThreadPool m_longWork;
};

} // namespace redrive::ui
