#include "ui/screens/instructions/JobRunsPage.h"

#include "ui/models/Session.h"
#include "ui/models/Wording.h"
#include "ui/widgets/ChartView.h"
#include "ui/widgets/CodeView.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layouts.h"
#include "ui/widgets/Table.h"

namespace redrive::ui {

using desk::InstructionRun;

namespace {

Columns<InstructionRun> jobRunColumns(const Session& session) {
    const auto sums = [](Totals InstructionRun::* totals) {
        return [totals](const InstructionRun& run) { return totalsCell(run.counted ? run.*totals : Totals()); };
    };
    return {
        {{.id = "id", .title = Text::tr("Run"), .width = 54},
         [](const InstructionRun& run) { return Cell{.text = QString::number(run.id), .look = Cell::Look::Muted}; }},
        {{.id = "started", .title = Text::tr("Started"), .width = 130},
         [&session](const InstructionRun& run) {
             return Cell{.text = shortTime(run.startedAt, session),
                         .note = run.scheduled ? Text::tr("On schedule") : Text::tr("On demand"),
                         .tip = fullTime(run.startedAt, session)};
         }},
        {{.id = "date", .title = Text::tr("Business date"), .width = 116, .spare = 1},
         [](const InstructionRun& run) { return Cell{.text = dateText(run.businessDate)}; }},
        {{.id = "counts", .title = Text::tr("Instructions"), .width = 190, .stretch = 1},
         [](const InstructionRun& run) {
             return Cell{.text = run.countsText(), .look = run.counted ? Cell::Look::Strong : Cell::Look::Muted};
         }},
        {{.id = "paid", .title = Text::tr("Paid"), .width = 150, .right = true}, sums(&InstructionRun::paidAmounts)},
        {{.id = "failed", .title = Text::tr("Failed"), .width = 150, .spare = 2, .right = true},
         sums(&InstructionRun::failedAmounts)},
        {{.id = "took", .title = Text::tr("Took"), .width = 84, .right = true},
         [&session](const InstructionRun& run) { return Cell{.text = run.lengthText(session.now())}; }},
        {{.id = "state", .title = Text::tr("State"), .width = 120},
         [](const InstructionRun& run) { return pillCell(run.stateTitle(), run.tone()); }},
    };
}

} // namespace

JobRunsPage::JobRunsPage(Context context)
    : m_session(context.session), m_runs(new ListModel<InstructionRun>(jobRunColumns(m_session), this)),
      m_basis(new Label({}, Label::Look::Muted)), m_chart(new ChartView),
      m_table(new Table(m_runs, "instructionRuns", tr("Runs of the job"), Table::TwoLines)),
      m_error(new CodeView(tr("The run's error"), 6)) {
    m_chart->setAccessibleName(tr("Paid and failed by day"));
    m_error->hide();
    m_table->setPlaceholder(tr("The job has not run yet"),
                            tr("Each run shows here with what it paid and what failed."));
    QWidget* chart = card(
        column({row({new Label(tr("Paid and failed by day"), Label::Look::Strong), {m_basis, 1}}, 10), {m_chart, 1}}));
    chart->setFixedHeight(250);
    setLayout(column({chart, {m_table, 1}, m_error}, 10, ScreenMargins));
    setFocusProxy(m_table);
    connect(m_table, &Table::cursorMoved, this, &JobRunsPage::showError);
    connect(m_chart, &ChartView::chosen, this,
            [context](desk::Queue queue, const QString& filter) { context.navigator.showQueue(queue, filter); });
}

void JobRunsPage::present(const desk::JobActivity& activity) {
    const desk::Chart chart = desk::paidAndFailedChart(activity, m_session.status().server, m_session.now());
    m_basis->setText(chart.basis);
    m_chart->setChart(chart);
    m_runs->setRows(activity.runs);
    m_table->setColumnUseful("date", m_session.account().kind == client::ServerKind::Engine);
    if (m_table->cursorRow() < 0)
        m_table->setCursorRow(0);
    showError();
}

void JobRunsPage::showError() {
    const InstructionRun* run = m_runs->rowAt(m_table->cursorRow());
    m_error->setCode(run ? run->error : QString());
    m_error->setVisible(run && !run->error.isEmpty());
}

} // namespace redrive::ui
