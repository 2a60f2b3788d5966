#include "ui/shell/Header.h"

#include "ui/models/Session.h"
#include "ui/models/Wording.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layouts.h"
#include "ui/widgets/ProgressBar.h"

#include <QEvent>

namespace redrive::ui {

using namespace std::chrono_literals;

Header::Header(Context context)
    : m_context(context), m_title(new Label({}, Label::Look::Title)), m_older(new Pill), m_date(new Pill),
      m_zone(new Pill), m_offline(new Pill), m_progress(new ProgressBar), m_age(new Label({}, Label::Look::Muted)) {
    setObjectName("header");
    setFixedHeight(48);
    m_title->setObjectName("screenTitle");
    m_age->setObjectName("age");
    m_date->setObjectName("businessDate");
    m_date->setCursor(Qt::PointingHandCursor);
    m_date->installEventFilter(this);
    m_progress->setFixedWidth(90);
    setLayout(row({m_title, Stretch(), m_older, m_date, m_zone, m_offline, m_progress, m_age}, 10, {16, 0, 16, 0}));

    connect(&context.session, &Session::statusChanged, this, &Header::present);
    // The age must grow while a slow sync says nothing.
    auto* ticker = new QTimer(this);
    connect(ticker, &QTimer::timeout, this, &Header::presentSync);
    ticker->start(5s);
    present();
}

void Header::setTitle(const QString& title) {
    m_title->setText(title);
}

bool Header::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::MouseButtonRelease)
        m_context.navigator.showScreen("business-date");
    return false;
}

void Header::present() {
    const Session& session = m_context.session;
    const desk::Status& status = session.status();
    const client::Settings& settings = session.settings();
    if (settings.businessDate.isValid())
        m_date->set(tr("Business date %1 · %2").arg(dateText(settings.businessDate), dateStanding(status)),
                    !settings.businessDateOn   ? desk::Tone::Neutral
                    : status.daysBehind() == 0 ? desk::Tone::Good
                                               : desk::Tone::Warning,
                    tr("The tenant's calendar shows %1.").arg(dateText(status.calendarDay)));
    else
        m_date->set(tr("Business date not read yet"), desk::Tone::Neutral);
    m_zone->set(QString::fromUtf8(session.account().timeZone.id()), desk::Tone::Neutral,
                tr("The tenant's time zone. Every time in this window is shown in it."));
    m_older->set(status.failuresBeforeWindow > 0
                     ? tr("%1 older failures not read").arg(countText(status.failuresBeforeWindow))
                     : QString(),
                 desk::Tone::Neutral,
                 tr("This connection reads back %1 days from its first sync.").arg(session.connection().windowDays));
    presentSync();
}

void Header::presentSync() {
    const Session& session = m_context.session;
    const auto& error = session.syncError();
    const auto& progress = session.syncProgress();
    const auto& syncedAt = session.status().syncedAt;
    m_offline->set(!error                                  ? QString()
                   : error->code == ErrorCode::Unavailable ? tr("Offline")
                                                           : tr("Not syncing"),
                   desk::Tone::Bad, error ? error->message : QString());
    m_progress->setVisible(progress.has_value());
    if (progress) {
        m_progress->setShares({{desk::Tone::Info, progress->read}}, progress->read + progress->remaining);
        m_age->setText(
            tr("Read %1 of %2").arg(countText(progress->read), countText(progress->read + progress->remaining)));
    } else if (!syncedAt) {
        m_age->setText(error ? tr("Never updated") : tr("Reading…"));
    } else {
        const Duration age = session.now() - *syncedAt;
        m_age->setText(age < 10s && !error ? tr("Updated just now") : tr("Updated %1 ago").arg(durationText(age)));
    }
}

} // namespace redrive::ui
