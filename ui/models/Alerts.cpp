#include "ui/models/Alerts.h"

#include "ui/models/Query.h"
#include "ui/models/Wording.h"

namespace redrive::ui {

Alerts::Alerts(Session& session, QObject* parent)
    : QObject(parent), m_session(session), m_query(new Query(session, this)) {
    connect(&session, &Session::statusChanged, this, [this] {
        if (!m_session.isUpToDate())
            return;
        checkDate();
        if (std::exchange(m_revision, m_session.status().revision) != m_session.status().revision)
            m_query->askAgain(desk::openCauses, [this](const Result<std::vector<desk::OpenCause>>& causes) {
                if (causes)
                    compare(*causes);
            });
    });
}

void Alerts::checkDate() {
    // The job that moves the date needs a moment after midnight.
    constexpr Duration Grace = std::chrono::minutes(5);
    const desk::Status& status = m_session.status();
    const client::Settings& settings = m_session.settings();
    const QDate due = wallTime(status.now - Grace, m_session.account().timeZone).date();
    if (settings.businessDateOn && settings.businessDate < due && std::exchange(m_lagToldOn, due) != due)
        emit raised(tr("The business date is %1").arg(dateStanding(status)),
                    tr("It is still %1, so requests dated today will fail.").arg(dateText(settings.businessDate)));
}

void Alerts::compare(const std::vector<desk::OpenCause>& causes) {
    // A cause that comes and goes is news again only after a quiet hour.
    constexpr Duration Quiet = std::chrono::hours(1);
    const bool isFirstLook = !m_seen;
    auto& seen = isFirstLook ? m_seen.emplace() : *m_seen;
    const Instant now = m_session.now();
    for (Instant& last : seen)
        last = std::min(last, now);
    seen.removeIf([&](const auto& cause) { return now - cause.value() > Quiet; });
    QStringList titles;
    for (const desk::OpenCause& cause : causes) {
        if (!seen.contains({cause.queue, cause.key}))
            titles << dotted({desk::titleOf(cause.queue), clipped(cause.title, 120)});
        seen[{cause.queue, cause.key}] = Instant::max();
    }
    if (!isFirstLook && !titles.isEmpty())
        emit raised(titles.size() == 1 ? tr("A new cause of failure")
                                       : tr("%1 new causes of failure").arg(countText(titles.size())),
                    titles.mid(0, 3).join('\n'));
}

} // namespace redrive::ui
