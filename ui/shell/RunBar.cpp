#include "ui/shell/RunBar.h"

#include "ui/models/Session.h"
#include "ui/models/Wording.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layouts.h"
#include "ui/widgets/ProgressBar.h"

namespace redrive::ui {

RunBar::RunBar(Context context)
    : m_title(button({}, ButtonLook::Link, "runTitle")), m_progress(new ProgressBar),
      m_counts(new Label({}, Label::Look::Muted)), m_stopReason(new Label({}, Label::Look::Error)),
      m_pause(button(tr("Pause"), ButtonLook::Plain, "pause")),
      m_resume(button(tr("Resume"), ButtonLook::Primary, "resume")),
      m_cancel(button(tr("Cancel"), ButtonLook::Plain, "cancelRun")) {
    setLayout(row({m_title, m_stopReason, {m_progress, 1}, m_counts, m_pause, m_resume, m_cancel}, 10));
    m_cancel->setToolTip(tr("Nothing more is sent. Cases that were not sent stay in their queue."));
    connect(m_title, &QPushButton::clicked, this, [this, context] { context.navigator.showRun(m_run.id); });
    connect(m_pause, &QPushButton::clicked, this, [this, context] { context.session.pause(m_run.id); });
    connect(m_resume, &QPushButton::clicked, this, [this, context] { context.session.resume(m_run.id); });
    connect(m_cancel, &QPushButton::clicked, this, [this, context] { context.session.cancel(m_run.id); });
}

void RunBar::setRun(const desk::Run& run) {
    m_run = run;
    const bool running = run.state == desk::RunState::Running;
    m_title->setText(plainCaption(run.title));
    m_stopReason->setOrHide(running ? QString() : dotted({desk::titleOf(run.state), run.stopReason}));
    m_progress->setRun(run);
    m_counts->setText(outcomesText(run));
    m_pause->setVisible(running);
    m_resume->setVisible(!running);
}

} // namespace redrive::ui
