#include "ui/screens/instructions/RunJobDialog.h"

#include "core/desk/instructions/JobPlan.h"
#include "ui/models/Session.h"
#include "ui/screens/instructions/ForecastPage.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layouts.h"
#include "ui/widgets/Table.h"

namespace redrive::ui {

RunJobDialog::RunJobDialog(Context context, QWidget* screen)
    : Dialog(tr("Run the standing-instruction job"), tr("Run the job"), screen, 940), m_context(context),
      m_payments(new ListModel<desk::DuePayment>(paymentColumns(), this)),
      m_summary(paragraph({}, Label::Look::Strong)), m_remarks(new Banner),
      m_table(new Table(m_payments, "jobPlan", tr("What the job would pay"))), m_reason(reasonField()) {
    addToTitle(serverMarks(context.session));
    m_table->setMinimumHeight(m_table->heightFor(7));
    m_table->setPlaceholder(tr("Asking the server what is due…"));
    body()->addLayout(column({column({m_summary, paragraph(tr("The job tries everything that is due on the business "
                                                              "date and not yet paid, dismissed cases too."),
                                                           Label::Look::Muted)},
                                     2),
                              m_remarks,
                              {m_table, 1},
                              m_reason},
                             10));
    m_reason->setFocus();
    updateDeed();
    connect(m_reason, &QLineEdit::textChanged, this, &RunJobDialog::updateDeed);
    connect(this, &Dialog::confirmed, this, &RunJobDialog::start);
    context.session.fetch(this, desk::planJobRun, [this](Result<desk::Forecast> plan) { present(std::move(plan)); });
}

void RunJobDialog::present(Result<desk::Forecast> plan) {
    m_table->setPlaceholder(plan ? tr("Nothing would be paid") : tr("There is no plan"));
    if (!plan)
        return setError(plan.error().message);
    m_plan = std::make_shared<const desk::Forecast>(std::move(*plan));
    m_summary->setText(m_plan->summary());
    sayRemarks(*m_remarks, *m_plan);
    m_payments->setRows(m_plan->payments);
    updateDeed();
}

void RunJobDialog::updateDeed() {
    if (!m_plan)
        return setDeed(tr("Run the job"), tr("There is no plan yet."));
    const bool unexplained = m_plan->danger.isEmpty() && m_reason->text().trimmed().isEmpty();
    setDeed(tr("Run the job for %1").arg(dateText(m_plan->date)),
            unexplained ? tr("Give a reason. It is kept in the journal.") : m_plan->danger);
}

void RunJobDialog::start() {
    m_context.session.change(
        parent(),
        [plan = m_plan, reason = m_reason->text()](desk::Desk& desk) {
            return desk::runInstructionJob(desk, *plan, reason);
        },
        [context = m_context](const Result<std::optional<desk::InstructionRun>>& run) {
            if (!run)
                emit context.session.failed(run.error());
            else if (!*run)
                context.navigator.notify(tr("The run awaits approval. Nothing is paid until a checker approves it."));
            else
                context.navigator.notify(
                    tr("Run %1 of the job: %2 · %3")
                        .arg(QString::number((*run)->id), (*run)->stateTitle().toLower(), (*run)->countsText()));
        });
    m_context.navigator.notify(tr("Starting the job…"));
    accept();
}

} // namespace redrive::ui
