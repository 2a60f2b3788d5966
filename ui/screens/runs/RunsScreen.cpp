#include "ui/screens/runs/RunsScreen.h"

#include "core/desk/Filter.h"
#include "ui/models/Query.h"
#include "ui/models/Wording.h"
#include "ui/screens/team/ExportAction.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layouts.h"
#include "ui/widgets/ProgressBar.h"
#include "ui/widgets/Table.h"

namespace redrive::ui {

using desk::Run;
using desk::RunItem;

namespace {

Columns<Run> runColumns(const Session& session) {
    return {
        {{.id = "id", .title = Text::tr("Run"), .width = 76},
         [](const Run& run) { return Cell{.text = QString::number(qint64(run.id)), .look = Cell::Look::Muted}; }},
        {{.id = "title", .title = Text::tr("Deed and reason"), .width = 220, .stretch = 1},
         [](const Run& run) {
             return Cell{.text = run.title, .look = Cell::Look::Strong, .note = run.options.reason};
         }},
        {{.id = "started", .title = Text::tr("Started"), .width = 140},
         [&session](const Run& run) {
             return Cell{
                 .text = shortTime(run.startedAt, session), .note = run.user, .tip = fullTime(run.startedAt, session)};
         }},
        {{.id = "outcomes", .title = Text::tr("Outcomes"), .width = 240, .stretch = 1},
         [](const Run& run) { return Cell{.text = outcomesText(run)}; }},
        {{.id = "state", .title = Text::tr("State"), .width = 120},
         [](const Run& run) { return pillCell(desk::titleOf(run.state), desk::toneOf(run.state)); }},
    };
}

Columns<RunItem> runItemColumns() {
    return {
        {{.id = "id", .title = Text::tr("Case"), .width = 76},
         [](const RunItem& item) { return Cell{.text = item.caseId, .look = Cell::Look::Muted}; }},
        {{.id = "subject", .title = Text::tr("Subject"), .width = 170},
         [](const RunItem& item) { return Cell{.text = item.subject}; }},
        {{.id = "action", .title = Text::tr("Action"), .width = 84},
         [](const RunItem& item) { return Cell{.text = desk::titleOf(item.action)}; }},
        {{.id = "outcome", .title = Text::tr("Outcome"), .width = 150},
         [](const RunItem& item) { return pillCell(desk::titleOf(item.outcome), desk::toneOf(item.outcome)); }},
        {{.id = "note", .title = Text::tr("Why"), .width = 300, .stretch = 1},
         [](const RunItem& item) { return Cell{.text = item.note}; }},
        {{.id = "key", .title = Text::tr("Key"), .width = 200, .hidden = true},
         [](const RunItem& item) { return Cell{.text = item.key, .look = Cell::Look::Code}; }},
    };
}

QString decisionsText(const desk::Decisions& decisions) {
    return dotted({decisions.newKey ? RunsScreen::tr("new keys allowed") : QString(),
                   decisions.evenIfAlike ? RunsScreen::tr("look-alikes sent") : QString(),
                   decisions.repeatEffects ? RunsScreen::tr("effects repeated") : QString(),
                   decisions.evenIfUnknown ? RunsScreen::tr("unknown outcomes sent again") : QString(),
                   decisions.withoutChecker ? RunsScreen::tr("sent without a checker") : QString()});
}

} // namespace

RunsScreen::RunsScreen(Context context)
    : Screen(context), m_query(new Query(session, this)), m_runs(new ListModel<Run>(runColumns(session), this)),
      m_items(new ListModel<RunItem>(runItemColumns(), this)),
      m_runTable(new Table(m_runs, "runs", tr("Runs"), Table::TwoLines)),
      m_itemTable(new Table(m_items, "runItems", tr("Items of the run"))), m_title(new Label({}, Label::Look::Strong)),
      m_about(new Label({}, Label::Look::Muted)), m_stopReason(new Banner), m_progress(new ProgressBar),
      m_pause(offer("pause", tr("Pause"), {Qt::Key_P}, [this] { session.pause(m_shown); })),
      m_resume(offer("resume", tr("Resume"), {Qt::Key_R}, [this] { session.resume(m_shown); })),
      m_cancel(offer("cancel", tr("Cancel the run"), {}, [this] { session.cancel(m_shown); })) {
    m_tools = row({{column({m_title, m_about}, 2), 1},
                   actionButton(m_pause),
                   actionButton(m_resume, ButtonLook::Primary),
                   actionButton(m_cancel)});
    m_tools->addWidget(offerExport(*this, context, [this]() -> Exportable {
        return {"run-" + QString::number(qint64(m_shown)),
                [id = m_shown](desk::Desk& desk, const QString& path) { return desk::exportRun(desk, id, path); }};
    }));
    m_details = framed(column({m_tools, m_progress, m_stopReason, {m_itemTable, 1}}, 10));
    setLayout(column({m_runTable, {m_details, 1}}, 14, ScreenMargins));
    setFocusProxy(m_runTable);
    m_runTable->setPlaceholder(tr("No runs yet"),
                               tr("Each retry, approval or dismissal that you confirm becomes a run, "
                                  "and shows here with every case's outcome."));
    m_itemTable->setPlaceholder(tr("Reading…"));
    connect(m_runTable, &Table::cursorMoved, this, [this] {
        if (const Run* run = m_runs->rowAt(m_runTable->cursorRow()); run && run->id != m_shown)
            open(QString::number(qint64(run->id)));
    });
    connect(m_itemTable, &Table::activated, this, [this](const QModelIndex& index) { showCase(index.row()); });
}

void RunsScreen::open(const QString& run) {
    m_shown = desk::RunId(run.toLongLong());
    m_rowWhenLeft.reset();
    m_query->drop();
    m_items->setRows({});
    refresh();
}

/// A large run's items take megabytes, and are read again on showing anyway.
void RunsScreen::hideEvent(QHideEvent* /*event*/) {
    if (m_items->size() > 0)
        m_rowWhenLeft = m_itemTable->cursorRow();
    m_query->drop();
    m_items->setRows({});
}

void RunsScreen::refresh() {
    const QSignalBlocker quiet(m_runTable);
    m_runs->setRows(session.runs());
    const int count = m_runs->size();
    if (m_shown == desk::RunId::None && count > 0)
        m_shown = m_runs->rowAt(0)->id;
    if (const int row = m_runs->find(&Run::id, m_shown); row != m_runTable->cursorRow())
        m_runTable->setCursorRow(row);
    const int height = m_runTable->heightFor(std::min(count, 4)) + (count > 4 ? Table::TwoLines / 2 : 0);
    m_runTable->setMinimumHeight(height);
    m_runTable->setMaximumHeight(count == 0 ? QWIDGETSIZE_MAX : height);
    m_details->setVisible(count > 0);
    present();
}

void RunsScreen::present() {
    const Run* run = m_runs->rowAt(m_runs->find(&Run::id, m_shown));
    m_pause->setVisible(run && run->state == desk::RunState::Running);
    m_resume->setVisible(run && !run->elsewhere && !run->isOver() && run->state != desk::RunState::Running);
    findChild<QAction*>("export")->setEnabled(run != nullptr);
    m_cancel->setVisible(run && !run->isOver());
    if (!run)
        return;
    setWhyNot(m_resume, session.whyNotSend());
    m_title->setText(dotted({run->title, outcomesText(*run)}));
    m_about->setText(dotted({tr("Started by %1 on %2").arg(run->user, fullTime(run->startedAt, session)),
                             run->elsewhere ? tr("on another desk") : QString(),
                             run->options.rate > 0 ? tr("%1 a second").arg(run->options.rate) : QString(),
                             decisionsText(run->decisions)}));
    m_progress->setRun(*run);
    if (run->stopReason.isEmpty() || run->isOver())
        m_stopReason->hide();
    else
        m_stopReason->say({.tone = desk::Tone::Warning, .lead = desk::titleOf(run->state), .text = run->stopReason});

    m_query->askAgain(
        [id = run->id, stopped = run->state != desk::RunState::Running](desk::Desk& desk) {
            auto items = desk::runItems(desk, id);
            // Once a run stands still, whatever needs a look comes first.
            if (items && stopped)
                std::ranges::stable_partition(*items, [](const RunItem& item) {
                    return item.outcome != desk::Outcome::Succeeded && item.outcome != desk::Outcome::Waiting;
                });
            return items;
        },
        [this](Result<std::vector<RunItem>> items) {
            if (!items)
                return m_itemTable->setPlaceholder(tr("The items cannot be read"), items.error().message);
            m_items->setRows(std::move(*items));
            if (const std::optional<int> row = std::exchange(m_rowWhenLeft, {}))
                m_itemTable->setCursorRow(*row);
        });
}

void RunsScreen::showCase(int row) {
    if (const Run* run = m_runs->rowAt(m_runs->find(&Run::id, m_shown)))
        navigator.showQueue(run->queue, "state:any " + desk::termText("id", m_items->rowAt(row)->caseId));
}

} // namespace redrive::ui
