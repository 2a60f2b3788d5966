#include "ui/models/Session.h"

#include "core/desk/team/Views.h"
#include "ui/models/Query.h"

namespace redrive::ui {

using namespace std::chrono_literals;

namespace {

/// Ages and verdicts move with the clock even while the index stands still.
constexpr Duration RefreshAtLeastEvery = 30s;

struct Snapshot {
    Result<desk::Status> status;
    /// Read only when something changed.
    std::optional<Result<std::vector<desk::Run>>> runs;
};

} // namespace

Session::Session(std::unique_ptr<desk::Desk> desk, desk::Status first)
    : m_desk(std::move(desk)), m_status(std::move(first)), m_statusQuery(new Query(*this, this)) {
    m_reads.setMaxThreadCount(3);
    m_longWork.setMaxThreadCount(64);
    m_sinceStatus.start();
    m_poll.setSingleShot(true);
    m_poll.setInterval(account().kind == client::ServerKind::Engine ? 2s : 5s);
    connect(&m_poll, &QTimer::timeout, this, &Session::syncNow);
    m_throttle.setSingleShot(true);
    m_throttle.setInterval(300ms);
    connect(&m_throttle, &QTimer::timeout, this, &Session::readStatus);
    read(this, desk::lastVisit, [this](const Result<std::optional<Instant>>& visit) {
        m_lastVisit = visit.value_or(std::nullopt);
        emit changed();
    });
    readStatus();
    syncNow();
}

Session::~Session() {
    m_desk->interrupt();
    m_reads.clear();
    m_reads.waitForDone();
    m_longWork.waitForDone();
    if (const Result<> recorded = desk::recordVisit(*m_desk); !recorded)
        qWarning("The visit was not recorded: %s", qPrintable(recorded.error().message));
}

void Session::post(const std::function<void()>& task) {
    QMetaObject::invokeMethod(this, task, Qt::QueuedConnection);
}

void Session::syncNow() {
    m_syncAgain = m_syncing;
    if (std::exchange(m_syncing, true))
        return;
    m_poll.stop();
    const auto onProgress = [this](desk::SyncProgress progress) {
        post([this, progress] {
            m_syncProgress = progress.remaining > 0 ? std::optional(progress) : std::nullopt;
            readStatusSoon();
        });
    };
    fetch(
        this, [onProgress](desk::Desk& desk) { return desk.sync(onProgress); },
        [this](const Result<>& synced) { finishSync(synced); });
}

void Session::finishSync(const Result<>& synced) {
    m_syncing = false;
    m_hasSynced = true;
    m_syncProgress.reset();
    const bool wasFailing = m_syncError.has_value();
    m_syncError = synced ? std::nullopt : std::optional(synced.error());
    if (wasFailing != m_syncError.has_value())
        m_sinceChange.invalidate();
    readStatus();
    // Asking again with a refused password could lock the account.
    if (!synced && synced.error().code == ErrorCode::SignIn)
        return;
    if (m_syncAgain)
        syncNow();
    else
        m_poll.start();
}

void Session::readStatusSoon() {
    if (!m_throttle.isActive())
        m_throttle.start();
}

void Session::readStatus() {
    const bool due = !m_sinceChange.isValid() || m_sinceChange.hasExpired(RefreshAtLeastEvery.count());
    m_statusQuery->askAgain(
        [due, known = m_status.revision, day = m_status.calendarDay](desk::Desk& desk) {
            Snapshot snapshot{.status = desk::status(desk)};
            if (snapshot.status && (due || snapshot.status->revision != known || snapshot.status->calendarDay != day))
                snapshot.runs = desk::listRuns(desk);
            return snapshot;
        },
        [this](Snapshot snapshot) {
            if (!snapshot.status)
                return emit failed(snapshot.status.error());
            if (snapshot.runs && !*snapshot.runs)
                return emit failed(snapshot.runs->error());
            m_status = std::move(*snapshot.status);
            m_sinceStatus.start();
            if (snapshot.runs) {
                m_runs = std::move(**snapshot.runs);
                m_sinceChange.start();
                emit changed();
            }
            emit statusChanged();
        });
}

QString Session::whyNotSend() const {
    if (m_syncError && m_syncError->code != ErrorCode::NoPermission)
        return tr("Nothing can be sent until the server answers again. %1").arg(m_syncError->message);
    if (account().readOnlyNode)
        return tr("This server is a read-only node.");
    return {};
}

void Session::start(std::shared_ptr<const desk::Plan> plan, const desk::RunOptions& options, QObject* receiver,
                    const std::function<void(const Result<desk::RunId>&)>& handler) {
    change(
        this, [plan = std::move(plan), options](desk::Desk& desk) { return desk::startRun(desk, *plan, options); },
        [this, guard = QPointer<QObject>(receiver), handler](const Result<desk::RunId>& id) {
            if (id)
                resume(*id);
            if (guard)
                handler(id);
        });
}

void Session::resume(desk::RunId id) {
    if (const auto [sending, isNew] = m_sending.emplace(id, Sending::Going); !isNew) {
        // A run that was just paused still waits for the answers under way.
        sending->second = sending->second == Sending::Going ? Sending::Going : Sending::ToGoOn;
        return;
    }
    const auto onProgress = [this](const desk::Run&) { post([this] { readStatusSoon(); }); };
    change(
        this, [id, onProgress](desk::Desk& desk) { return desk::carryOut(desk, id, onProgress); },
        [this, id](const Result<desk::Run>& run) {
            if (m_sending.extract(id).mapped() == Sending::ToGoOn)
                return resume(id);
            m_sinceChange.invalidate();
            syncNow();
            if (run)
                emit runStopped(*run);
            else
                emit failed(run.error());
        });
    readStatusSoon();
}

void Session::pause(desk::RunId id) {
    if (m_sending.contains(id))
        m_sending[id] = Sending::Pausing;
    change(
        this, [id](desk::Desk& desk) { return desk::pauseRun(desk, id); },
        [this](const Result<>& paused) { report(paused); });
}

void Session::cancel(desk::RunId id) {
    change(
        this, [id](desk::Desk& desk) { return desk::cancelRun(desk, id); },
        [this](const Result<>& cancelled) { report(cancelled); });
}

void Session::report(const Result<>& result) {
    if (!result)
        emit failed(result.error());
}

} // namespace redrive::ui
