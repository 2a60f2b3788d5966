#include "ui/screens/instructions/InstructionsScreen.h"

#include "core/desk/instructions/UnpaidDate.h"
#include "core/desk/jobs/JobCases.h"
#include "ui/models/Query.h"
#include "ui/models/Wording.h"
#include "ui/screens/instructions/ForecastPage.h"
#include "ui/screens/instructions/InstructionDialog.h"
#include "ui/screens/instructions/JobRunsPage.h"
#include "ui/screens/instructions/RunJobDialog.h"
#include "ui/screens/queue/CaseList.h"
#include "ui/screens/queue/DetailPane.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layouts.h"
#include "ui/widgets/ProgressBar.h"
#include "ui/widgets/Table.h"

#include <QButtonGroup>
#include <QRegularExpressionValidator>
#include <QStackedWidget>

namespace redrive::ui {

using desk::RepeatFailure;

namespace {

Columns<RepeatFailure> repeatColumns() {
    return {
        {{.id = "id", .title = Text::tr("No."), .width = 70},
         [](const RepeatFailure& each) {
             return Cell{.text = QString::number(each.instruction), .look = Cell::Look::Muted};
         }},
        {{.id = "name", .title = Text::tr("Instruction"), .width = 160, .stretch = 2},
         [](const RepeatFailure& each) { return Cell{.text = each.name, .look = Cell::Look::Strong}; }},
        {{.id = "customer", .title = Text::tr("Customer"), .width = 120, .stretch = 1, .spare = 1},
         [](const RepeatFailure& each) { return Cell{.text = each.customer}; }},
        {{.id = "dates", .title = Text::tr("Dates failed"), .width = 100, .right = true},
         [](const RepeatFailure& each) { return Cell{.text = countText(each.dates), .look = Cell::Look::Strong}; }},
        {{.id = "unpaid", .title = Text::tr("Still unpaid"), .width = 100, .right = true},
         [](const RepeatFailure& each) { return Cell{.text = countText(each.unpaid)}; }},
        {{.id = "owed", .title = Text::tr("Owed"), .width = 140, .right = true},
         [](const RepeatFailure& each) { return Cell{.text = moneyText(each.owed)}; }},
        {{.id = "last", .title = Text::tr("Last failure"), .width = 200, .stretch = 2},
         [](const RepeatFailure& each) { return Cell{.text = dotted({dateText(each.last), each.lastCause})}; }},
    };
}

} // namespace

InstructionsScreen::InstructionsScreen(Context context)
    : QueueScreen(context, desk::Queue::Instructions), m_activityQuery(new Query(session, this)),
      m_repeatsQuery(new Query(session, this)), m_repeats(new ListModel<RepeatFailure>(repeatColumns(), this)),
      m_pages(new QStackedWidget), m_tabs(new QButtonGroup(this)), m_runsPage(new JobRunsPage(context)),
      m_forecastPage(new ForecastPage(session)), m_lastRun(new Label({}, Label::Look::Muted)),
      m_progress(new ProgressBar), m_rolledBack(new Banner),
      m_number(field(tr("Instruction no."), "instructionNumber")), m_caseActions(actions()),
      m_history(offer("history", tr("History, disable or enable…"), {Qt::Key_H},
                      [this] { openInstruction(instructionAtCursor()); })),
      m_runJob(offer("runJob", tr("Run the job…"), {Qt::Key_G},
                     [this] { (new RunJobDialog({session, navigator}, this))->open(); })) {
    m_caseActions << m_history;
    m_history->setIconText(tr("History"));
    pane().addButton(actionButton(m_history, ButtonLook::Compact));
    static_cast<QBoxLayout*>(list().layout())->insertWidget(0, m_rolledBack);

    auto* frame = static_cast<QBoxLayout*>(layout());
    // The stack gets its place first, since each change of parent styles all that is in it again.
    frame->addLayout(column({makeTabs(), rule(), {m_pages, 1}}, 0));
    for (QWidget* page :
         std::array<QWidget*, 4>{frame->itemAt(0)->widget(), m_runsPage, m_forecastPage, makeRepeatsPage()})
        m_pages->addWidget(page);

    m_number->setFixedWidth(124);
    m_number->setValidator(new QRegularExpressionValidator(QRegularExpression("[0-9]{1,15}"), this));
    m_number->setToolTip(
        tr("Type an instruction's number and press Return to see its history, or to disable or enable it."));
    m_progress->setFixedWidth(120);
    m_progress->hide();
    connect(m_number, &QLineEdit::returnPressed, this, [this] { openInstruction(m_number->text().toLongLong()); });
    connect(m_forecastPage, &ForecastPage::chosen, this, &InstructionsScreen::openInstruction);
}

QWidget* InstructionsScreen::makeRepeatsPage() {
    auto* table = new Table(m_repeats, "repeatFailures", tr("Repeat failures"));
    table->setPlaceholder(tr("No repeat failures"),
                          tr("An instruction shows here once it has failed on two due dates."));
    connect(table, &Table::activated, this,
            [this](const QModelIndex& index) { openInstruction(m_repeats->rowAt(index.row())->instruction); });
    QWidget* page = framed(column(
        {new Label(
             tr("Instructions that failed on more than one due date. Open one to see its history, or to disable it."),
             Label::Look::Muted),
         {table, 1}},
        10, ScreenMargins));
    page->setFocusProxy(table);
    return page;
}

QLayout* InstructionsScreen::makeTabs() {
    QBoxLayout* tabs = row({}, 2);
    for (int number = 0; const QString& title : {tr("Unpaid"), tr("Runs"), tr("Forecast"), tr("Repeat failures")}) {
        QAction* action = offer(QString("page%1").arg(number), tr("Show: %1").arg(title), {Qt::Key(Qt::Key_1 + number)},
                                [this, number] { showPage(Page(number)); });
        QPushButton* tab = button(title, ButtonLook::Tab);
        tab->setCheckable(true);
        tab->setChecked(number == 0);
        tab->setToolTip(tr("Press %1").arg(number + 1));
        connect(tab, &QPushButton::clicked, action, &QAction::trigger);
        m_tabs->addButton(tab, number++);
        tabs->addWidget(tab);
    }
    m_lastRun->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    return row({tabs, {m_lastRun, 1}, m_progress, m_number, actionButton(m_runJob)}, 10, {16, 8, 16, 8});
}

void InstructionsScreen::open(const QString& filter) {
    showPage(Page::Unpaid);
    QueueScreen::open(filter);
}

void InstructionsScreen::showPage(Page page) {
    m_tabs->button(int(page))->setChecked(true);
    m_pages->setCurrentIndex(int(page));
    for (QAction* action : std::exchange(m_hiddenActions, {}))
        action->setVisible(true);
    for (QAction* action : m_caseActions) {
        if (page != Page::Unpaid && action->isVisible())
            m_hiddenActions.emplaceBack(action)->setVisible(false);
    }
    setFocusProxy(page == Page::Unpaid ? &list() : m_pages->currentWidget());
    setFocus();
    refresh();
}

void InstructionsScreen::refresh() {
    QueueScreen::refresh();
    m_activityQuery->askAgain(desk::jobActivity, [this](const Result<desk::JobActivity>& activity) {
        activity ? present(*activity) : emit session.failed(activity.error());
    });
    if (Page(m_pages->currentIndex()) == Page::Repeats)
        m_repeatsQuery->askAgain(desk::repeatFailures, [this](Result<std::vector<RepeatFailure>> repeats) {
            repeats ? m_repeats->setRows(std::move(*repeats)) : emit session.failed(repeats.error());
        });
}

void InstructionsScreen::present(const desk::JobActivity& activity) {
    m_running = activity.running;
    m_runsPage->present(activity);
    const desk::InstructionRun* last = activity.runs.empty() ? nullptr : &activity.runs.front();
    const bool measured = last && !last->endedAt;
    m_progress->setVisible(measured);
    if (measured)
        m_progress->setShares({{desk::Tone::Good, last->handled - last->failed}, {desk::Tone::Bad, last->failed}},
                              last->due);
    if (m_running)
        m_lastRun->setText(dotted({tr("Running"), measured ? last->countsText() : QString()}));
    else
        m_lastRun->setText(last ? tr("Last run: %1")
                                      .arg(dotted({shortTime(last->startedAt, session),
                                                   last->error.isEmpty() ? last->countsText() : tr("rolled back")}))
                                : tr("The job has not run yet"));

    if (last && !last->error.isEmpty())
        m_rolledBack->say({.tone = desk::Tone::Bad,
                           .lead = tr("The last run failed, and Fineract rolled back all of its payments"),
                           .text = clipped(last->error.simplified(), 240),
                           .deed = tr("Show the run"),
                           .onDeed = [this] { showPage(Page::Runs); }});
    else
        m_rolledBack->hide();
    updateActions();
}

void InstructionsScreen::updateActions() {
    QueueScreen::updateActions();
    setWhyNot(m_history, instructionAtCursor() > 0 ? QString() : tr("No instruction is under the cursor."));
    QString whyNot = session.whyNotSend();
    if (!session.account().may(desk::RunJobPermission))
        whyNot = tr("%1 lacks the permission %2.").arg(session.account().user, desk::RunJobPermission);
    else if (m_running)
        whyNot = tr("The job is running.");
    setWhyNot(m_runJob, whyNot);
}

void InstructionsScreen::openInstruction(qint64 id) {
    if (id > 0)
        (new InstructionDialog({session, navigator}, id, this))->open();
}

qint64 InstructionsScreen::instructionAtCursor() const {
    const desk::Detail* detail = pane().detail();
    return detail ? desk::instructionOf(detail->row.item) : 0;
}

} // namespace redrive::ui
