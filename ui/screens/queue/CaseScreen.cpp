#include "ui/screens/queue/CaseScreen.h"

#include "ui/models/Wording.h"
#include "ui/screens/plan/PlanDialog.h"
#include "ui/screens/queue/CaseList.h"
#include "ui/screens/queue/DetailPane.h"
#include "ui/screens/team/TeamTools.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/FilterField.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layouts.h"
#include "ui/widgets/Splitter.h"
#include "ui/widgets/Table.h"

namespace redrive::ui {

CaseScreen::CaseScreen(Context context, desk::Queue queue, Columns<desk::CaseRow> columns)
    : Screen(context), m_queue(queue), m_list(new CaseList(session, queue, std::move(columns))),
      m_pane(new DetailPane(context)), m_feedNotice(new Banner) {
    static_cast<QBoxLayout*>(m_list->layout())->insertWidget(0, m_feedNotice);
    setLayout(row({besidePane(m_list, m_pane)}));
    setFocusProxy(m_list);
    offerMovement();
    addTeamTools(*this, context);

    connect(&m_list->table(), &Table::cursorMoved, this, [this] { m_pane->follow(m_list->cursorRef()); });
    connect(&m_list->cases(), &TableModel::failed, &session, &Session::failed);
    connect(m_list, &CaseList::changed, this, &CaseScreen::updateActions);
    connect(m_pane, &DetailPane::changed, this, &CaseScreen::updateActions);
    connect(&session, &Session::statusChanged, this, &CaseScreen::updateActions);
}

void CaseScreen::offerMovement() {
    Table* table = &m_list->table();
    offer("filter", tr("Filter"), {Qt::Key_Slash, QKeySequence::Find}, [this] { m_list->filterField().startTyping(); });
    offer("next", tr("Next case"), {Qt::Key_J}, [table] { table->moveCursorBy(1); })->setAutoRepeat(true);
    offer("previous", tr("Previous case"), {Qt::Key_K}, [table] { table->moveCursorBy(-1); })->setAutoRepeat(true);
    offer("nextGroup", tr("Next group"), {Qt::SHIFT | Qt::Key_J}, [this] { m_list->stepGroup(1); });
    offer("previousGroup", tr("Previous group, then all"), {Qt::SHIFT | Qt::Key_K}, [this] { m_list->stepGroup(-1); });
    offer("showNew", tr("Show new cases, and hide closed ones"), {Qt::Key_Period}, [this] { m_list->showNew(); });
    // Elsewhere these two keys belong to buttons and fields.
    for (QAction* action : {offer("tick", tr("Tick or untick"), {Qt::Key_Space},
                                  [this, table] { m_list->toggleTick(table->cursorRow()); }),
                            offer("untick", tr("Clear the ticks"), {Qt::Key_Escape, QKeySequence::SelectAll},
                                  [this] { m_list->clearTicks(); })}) {
        action->setShortcutContext(Qt::WidgetShortcut);
        table->addAction(action);
    }
    addAction(new QAction(this));
    actions().constLast()->setSeparator(true);
}

void CaseScreen::open(const QString& filter) {
    m_list->setFilter(filter);
}

void CaseScreen::refresh() {
    m_list->refresh();
    m_pane->follow(m_list->cursorRef());
    describeFeed();
    updateActions();
}

void CaseScreen::describeFeed() {
    const client::Account& account = session.account();
    if (m_queue != desk::Queue::Jobs && account.feed == client::FeedKind::Audits && !account.headOffice)
        return m_feedNotice->say({.tone = desk::Tone::Bad,
                                  .lead = tr("This queue looks empty to users outside the head office"),
                                  .text = tr("Fineract hides failed and waiting commands from them. Sign in as a user "
                                             "of the head office, or add a read-only database connection.")});
    if (m_queue != desk::Queue::Commands || account.feed != client::FeedKind::Audits)
        return m_feedNotice->hide();
    m_feedNotice->say({.tone = desk::Tone::Info,
                       .lead = tr("This connection cannot see why commands failed, or their keys"),
                       .text = tr("Fineract's audit list hides both, so each retry needs its own decision. For causes "
                                  "and safe bulk retries, add a read-only database connection, or have an "
                                  "administrator install Redrive's report.")});
}

PlanDialog* CaseScreen::previewChosen(desk::Action action) {
    const CaseModel& cases = m_list->cases();
    auto* dialog = new PlanDialog({session, navigator}, m_queue, {.choices = desk::choose(cases.chosen(), action)},
                                  cases.chosenOneByOne(), this);
    connect(dialog, &QDialog::accepted, m_list, &CaseList::clearTicks);
    dialog->open();
    return dialog;
}

void CaseScreen::previewCursor(desk::Action action) {
    if (m_list->cursorRef() != desk::CaseRef::None)
        (new PlanDialog({session, navigator}, m_queue, {.choices = {{m_list->cursorRef(), action}}}, true, this))
            ->open();
}

void CaseScreen::describeChosen(QAction* action, desk::Action deed, const QString& whyNot) {
    const int count = m_list->cases().chosenCount();
    action->setText(count == 0 ? tr("%1…").arg(desk::titleOf(deed, m_queue))
                               : tr("%1 %2…").arg(desk::titleOf(deed, m_queue), countText(count)));
    setWhyNot(action, m_list->whyNotAct().isEmpty() ? whyNot : m_list->whyNotAct());
}

QString CaseScreen::whyNoCursor() const {
    return m_list->cursorRef() == desk::CaseRef::None ? tr("No case is under the cursor.") : QString();
}

} // namespace redrive::ui
