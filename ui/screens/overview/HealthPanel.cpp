#include "ui/screens/overview/HealthPanel.h"

#include "ui/models/Session.h"
#include "ui/models/Wording.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layouts.h"

namespace redrive::ui {

namespace {

QLayout* healthLine(const desk::HealthCheck& check) {
    auto* state = framed(row({new Pill(desk::healthText(check.tone), check.tone), Stretch()}, 0));
    state->setFixedWidth(76);
    auto* title = new Label(check.title, Label::Look::Strong);
    title->setFixedWidth(250);
    QBoxLayout* words = column({paragraph(check.detail)}, 1);
    if (!check.advice.isEmpty())
        words->addWidget(paragraph(check.advice, Label::Look::Muted));
    QBoxLayout* line = row({state, title, {words, 1}}, 10, {14, 7, 12, 7});
    line->setAlignment(state, Qt::AlignTop);
    line->setAlignment(title, Qt::AlignTop);
    return line;
}

} // namespace

HealthPanel::HealthPanel(Session& session)
    : m_session(session), m_state(new Pill), m_summary(new Label({}, Label::Look::Muted)),
      m_toggle(button({}, ButtonLook::Link, "healthToggle")),
      m_check(button(tr("Check now"), ButtonLook::Compact, "checkHealth")), m_lines(column({}, 0)) {
    setObjectName("card");
    m_summary->setObjectName("healthSummary");
    setLayout(column({row({new Label(tr("Health"), Label::Look::Strong), m_state, {m_summary, 1}, m_toggle, m_check},
                          10, {14, 7, 12, 7}),
                      m_lines},
                     0));
    connect(m_check, &QPushButton::clicked, this, &HealthPanel::checkNow);
    connect(m_toggle, &QPushButton::clicked, this, [this] {
        m_showAll = !m_showAll;
        present();
    });
    hide();
    startTimer(std::chrono::seconds(10));
    read(desk::HealthAge::Latest);
}

void HealthPanel::timerEvent(QTimerEvent* /*event*/) {
    if (parentWidget()->isVisible() && !m_reading)
        read(desk::HealthAge::Latest);
}

void HealthPanel::read(desk::HealthAge age) {
    m_reading = true;
    if (age == desk::HealthAge::Fresh)
        setWhyNot(m_check, tr("Checking…"));
    m_session.fetch(
        this, [age](desk::Desk& desk) { return desk::readHealth(desk, age); },
        [this](const Result<desk::Health>& health) {
            m_reading = false;
            setWhyNot(m_check, {});
            if (!health) {
                m_state->set(tr("Not known"), desk::Tone::Neutral);
                return m_summary->setText(health.error().message);
            }
            const bool changed = std::exchange(m_health, *health).checks != health->checks;
            if (changed)
                present();
            if (!m_health.checks.empty())
                m_state->set(desk::healthText(m_health.checks[0].tone), m_health.checks[0].tone);
            const Duration since = std::max(m_session.now() - m_health.checkedAt, Duration{});
            m_summary->setText(dotted({m_health.summary(), tr("checked %1 ago").arg(durationText(since))}));
        });
}

void HealthPanel::present() {
    constexpr qint64 MostProblemsShown = 3;
    const qint64 all = std::ssize(m_health.checks);
    const qint64 brief = std::min(all - m_health.count(desk::Tone::Good), MostProblemsShown);
    clearLayout(m_lines);
    for (qint64 index = 0; index < (m_showAll ? all : brief); ++index)
        m_lines->addWidget(framed(column({rule(), healthLine(m_health.checks[index])}, 0)));
    m_toggle->setText(m_showAll ? tr("Show less") : tr("Show all %1").arg(all));
    m_toggle->setVisible(brief < all);
    setVisible(all > 0);
}

} // namespace redrive::ui
