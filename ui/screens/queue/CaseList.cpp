#include "ui/screens/queue/CaseList.h"

#include "ui/models/CaseColumns.h"
#include "ui/models/EmptyQueue.h"
#include "ui/models/Query.h"
#include "ui/models/Wording.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/FilterField.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layouts.h"
#include "ui/widgets/Table.h"

#include <QComboBox>
#include <QGuiApplication>
#include <QHeaderView>

namespace redrive::ui {

namespace {

QString caseFilterHelp() {
    return CaseList::tr("Words to search for, and terms such as\n"
                        "cause:CODE   maker:NAME   command:\"Create client\"   currency:USD   id:88409\n"
                        "state:resolved   state:dismissed   state:any   outlook:ready\n"
                        "amount>100   attempts>=3   age>2h   opened>=2027-01-02");
}

bool isUpToDate(const Session& session) {
    const auto& syncedAt = session.status().syncedAt;
    return syncedAt && session.now() - *syncedAt < std::chrono::minutes(1);
}

} // namespace

CaseList::CaseList(Session& session, desk::Queue queue, Columns<desk::CaseRow> columns)
    : m_session(session), m_search{.queue = queue}, m_query(new Query(session, this)),
      m_groups(new ListModel<desk::Group>(groupColumns(), this)),
      m_cases(new CaseModel(session, std::move(columns), this)),
      m_filter(new FilterField(tr("Filter, or search payloads  ( / )"), caseFilterHelp())),
      m_grouping(choice(tr("Group by"), "grouping")),
      m_groupTable(new Table(m_groups, "groups", tr("Groups"), Table::TwoLines)),
      m_count(new Label({}, Label::Look::Strong)), m_news(button({}, ButtonLook::Chip, "news")),
      m_all(button({}, ButtonLook::Link, "allGroups")), m_scope(new Label({}, Label::Look::Muted)) {
    // A checker works through every item, oldest first; failures are worked cause by cause.
    const bool approvals = queue == desk::Queue::Approvals;
    m_search.pickLargest = !approvals;
    m_search.order.descending = !approvals;
    m_table = new Table(m_cases, desk::nameOf(queue), tr("Cases"), approvals ? Table::TwoLines : Table::OneLine);
    m_count->setObjectName("count");
    m_count->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
    const bool rejections = queue == desk::Queue::Rejections;
    for (const QString& title : {approvals ? tr("Kind") : tr("Cause"), rejections ? tr("File") : tr("Command"),
                                 rejections ? tr("Inbox") : tr("Maker"), tr("Owner")})
        m_grouping->addItem(tr("Group: %1").arg(title), title);
    m_grouping->addItem(tr("No groups"));
    m_tools = row({{m_filter, 1}, m_grouping});
    m_bar = row({m_count, m_news, m_all, Stretch(), m_scope}, 6);
    setLayout(column({m_tools, m_filter->errorLabel(), m_groupTable, m_bar, {m_table, 1}}, 10, ScreenMargins));
    setFocusProxy(m_table);

    connect(m_filter, &FilterField::typed, this, &CaseList::changed);
    connect(m_filter, &FilterField::changed, this, [this] { setFilter(m_filter->text()); });
    connect(m_filter, &FilterField::left, m_table, qOverload<>(&QWidget::setFocus));
    connect(m_grouping, &QComboBox::currentIndexChanged, this, [this](int index) {
        m_search.grouping = index == m_grouping->count() - 1 ? std::nullopt : std::optional(desk::Grouping(index));
        m_search.groupTerm.clear();
        m_groups->setTitle(0, m_grouping->currentData().toString());
        search();
    });
    m_groups->setTitle(0, m_grouping->currentData().toString());
    connect(m_news, &QPushButton::clicked, this, &CaseList::showNew);
    connect(m_all, &QPushButton::clicked, this, [this] { showGroup({}); });
    connect(&session, &Session::statusChanged, this, &CaseList::describeEmptiness);
    connectTables();
    search();
}

void CaseList::connectTables() {
    connect(m_groupTable, &Table::cursorMoved, this, [this] {
        if (const desk::Group* group = m_groups->rowAt(m_groupTable->cursorRow()))
            showGroup(group->term);
    });
    connect(m_groupTable, &Table::activated, m_table, qOverload<>(&QWidget::setFocus));
    connect(m_table, &Table::pressed, this, [this](const QModelIndex& index) {
        const Qt::KeyboardModifiers keys = QGuiApplication::keyboardModifiers();
        if (keys.testFlag(Qt::ShiftModifier)) {
            m_cases->tickRange(m_tickAnchor, index.row());
            describe();
        } else if (index.column() == 0 || keys.testFlag(Qt::ControlModifier)) {
            toggleTick(index.row());
        }
        m_tickAnchor = index.row();
    });
    m_table->horizontalHeader()->setSectionsClickable(true);
    connect(m_table->horizontalHeader(), &QHeaderView::sectionClicked, this, &CaseList::sortBy);
}

void CaseList::addTool(QWidget* widget) {
    m_tools->addWidget(widget);
}

void CaseList::addToBar(QWidget* widget) {
    m_bar->addWidget(widget);
}

desk::CaseRef CaseList::cursorRef() const {
    return m_cases->idAt(m_table->cursorRow());
}

const desk::Group* CaseList::cause() const {
    if (m_search.grouping != desk::Grouping::Cause)
        return nullptr;
    return m_groups->rowAt(m_groups->size() == 1 ? 0 : m_groups->find(&desk::Group::term, m_search.groupTerm));
}

QString CaseList::whyNotAct() const {
    if (m_searching || m_filter->isSettling())
        return tr("The list is being read.");
    if (!m_error.isEmpty())
        return m_error;
    if (m_gone > 0 && m_gone == m_cases->size())
        return tr("None of these cases belongs in this list any more.");
    return m_cases->size() == 0 ? tr("No cases are shown.") : QString();
}

QString CaseList::whyNotSend() const {
    const auto mayHaveWork = [this](const desk::Group& group) {
        const bool shown = m_search.groupTerm.isEmpty() || group.term == m_search.groupTerm;
        return shown &&
               (group.commonest != desk::Reason::NoPermission || group.tally[desk::Verdict::Blocked] < group.cases);
    };
    if (m_groups->size() > 0 && std::ranges::none_of(m_groups->rows(), mayHaveWork))
        return tr("%1 lacks the permission for these cases.").arg(m_session.account().user);
    return m_session.whyNotSend();
}

void CaseList::toggleTick(int row) {
    m_cases->toggle(row);
    describe();
}

void CaseList::clearTicks() {
    m_cases->clearTicks();
    describe();
}

void CaseList::setFilter(const QString& filter) {
    if (filter != m_filter->text())
        m_filter->setText(filter);
    m_search.filter = filter;
    m_search.groupTerm.clear();
    m_search.pickLargest = false;
    search();
}

void CaseList::showNew() {
    const desk::Group* group = m_groups->rowAt(m_groups->find(&desk::Group::term, m_search.groupTerm));
    if (group && group->cases == 0) {
        m_search.groupTerm.clear();
        m_search.pickLargest = true;
    }
    search();
}

void CaseList::stepGroup(int step) {
    const int next = m_groups->find(&desk::Group::term, m_search.groupTerm) + step;
    if (next < m_groups->size())
        showGroup(next < 0 ? QString() : m_groups->rowAt(next)->term);
}

void CaseList::showGroup(const QString& term) {
    if (term == m_search.groupTerm)
        return;
    m_search.groupTerm = term;
    m_search.pickLargest = false;
    search(true);
}

void CaseList::sortBy(int column) {
    const auto key = sortKeyOf(m_cases->headings()[size_t(column)].id);
    if (!key)
        return;
    m_search.order = {*key, m_search.order.column == *key && !m_search.order.descending};
    m_cases->markSorted(column, m_search.order.descending);
    m_table->setCursorRow(-1);
    search(true);
}

void CaseList::search(bool keepGroups) {
    m_searching = true;
    emit changed();
    m_query->ask([search = m_search](desk::Desk& desk) { return searchCases(desk, search, {}); },
                 [this, keepGroups, settled = isUpToDate(m_session),
                  revision = m_session.status().revision](Result<CasesFound> found) {
                     m_searching = false;
                     m_settled = settled;
                     m_error = found ? QString() : found.error().message;
                     m_filter->setError(m_error);
                     if (found)
                         adopt(std::move(*found), keepGroups);
                     describe();
                     if (revision != m_session.status().revision)
                         refresh();
                 });
}

void CaseList::refresh() {
    m_cases->reload();
    if (m_searching || !m_error.isEmpty())
        return;
    CaseSearch search = m_search;
    if (followsIndex() && search.pickLargest)
        search.groupTerm.clear();
    m_query->askAgain([search, shown = m_cases->ids()](desk::Desk& desk) { return searchCases(desk, search, *shown); },
                      [this, settled = isUpToDate(m_session)](Result<CasesFound> found) {
                          if (!found)
                              return emit m_cases->failed(found.error());
                          if (followsIndex()) {
                              // A question that waits was asked of the list that goes now.
                              const bool waited = m_query->drop();
                              m_settled = settled;
                              m_table->setCursorRow(-1);
                              adopt(std::move(*found), false);
                              if (waited)
                                  refresh();
                          } else if (found->groupTerm == m_search.groupTerm) {
                              absorb(std::move(*found));
                          }
                          describe();
                      });
}

bool CaseList::followsIndex() const {
    return m_cases->size() == 0 || (!m_settled && m_table->cursorRow() == 0 && m_cases->tickCount() == 0);
}

void CaseList::adopt(CasesFound found, bool keepGroups) {
    const desk::CaseRef cursor = cursorRef();
    m_search.groupTerm = found.groupTerm;
    m_added = m_gone = m_tickAnchor = 0;
    showGroups(std::move(found.groups), keepGroups);
    const desk::Group* group = m_groups->rowAt(m_groupTable->cursorRow());
    m_table->setColumnUseful("cause", !cause() || m_search.queue != desk::Queue::Commands);
    m_table->setColumnUseful("amount", !group || !group->amounts.isEmpty());
    m_cases->show(std::move(found.refs));
    m_table->setCursorRow(m_cases->size() == 0 ? -1 : std::max(0, m_cases->rowOf(cursor)));
    emit m_table->cursorMoved();
}

void CaseList::absorb(CasesFound found) {
    m_added = found.added;
    m_gone = found.gone;
    showGroups(std::move(found.groups), true);
}

void CaseList::showGroups(std::vector<desk::Group> groups, bool inPlace) {
    const QSignalBlocker quiet(m_groupTable);
    if (inPlace) {
        m_groups->merge(std::move(groups), &desk::Group::term, [](const desk::Group& group) {
            return desk::Group{.key = group.key, .title = group.title, .term = group.term, .amounts = {}};
        });
    } else {
        m_groups->setRows(std::move(groups));
    }
    fitGroups();
    if (const int chosen = m_groups->find(&desk::Group::term, m_search.groupTerm); chosen != m_groupTable->cursorRow())
        m_groupTable->setCursorRow(chosen);
}

void CaseList::fitGroups() {
    const int most = height() < 700 ? 3 : 4;
    // Half a row shows that there are more.
    const int more = m_groups->size() > most ? Table::TwoLines / 2 : 0;
    m_groupTable->setFixedHeight(m_groupTable->heightFor(std::min(most, m_groups->size())) + more);
    m_groupTable->setVisible(m_groups->size() > 0);
}

void CaseList::resizeEvent(QResizeEvent* /*event*/) {
    fitGroups();
}

void CaseList::describe() {
    m_count->setText(casesText(m_cases->size()));
    const QString gone = m_search.filter.isEmpty() ? tr("%1 closed · hide") : tr("%1 no longer match · hide");
    m_news->setText(m_added > 0 ? tr("%1 new · show").arg(countText(m_added)) : gone.arg(countText(m_gone)));
    m_news->setVisible(m_added + m_gone > 0);
    int total = 0;
    for (const desk::Group& group : m_groups->rows())
        total += group.cases;
    m_all->setText(tr("Show all %1").arg(countText(total)));
    m_all->setVisible(!m_search.groupTerm.isEmpty() && m_groups->size() > 1);
    m_scope->setText(m_cases->tickCount() > 0 ? tr("%1 ticked").arg(countText(m_cases->tickCount())) : QString());
    describeEmptiness();
    emit changed();
}

void CaseList::describeEmptiness() {
    const auto [title, text] = whyNoCases(m_session, m_search, m_searching);
    m_table->setPlaceholder(title, text);
}

} // namespace redrive::ui
