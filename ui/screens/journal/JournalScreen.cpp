#include "ui/screens/journal/JournalScreen.h"

#include "core/desk/Filter.h"
#include "ui/models/Query.h"
#include "ui/models/Wording.h"
#include "ui/screens/team/ExportAction.h"
#include "ui/widgets/CodeView.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/FilterField.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layouts.h"
#include "ui/widgets/Splitter.h"
#include "ui/widgets/Table.h"

#include <QScrollArea>

namespace redrive::ui {

using desk::JournalEntry;
using EntryIds = std::vector<desk::EntryId>;

namespace {

/// "start-run" as "Start run".
QString spelledOut(QString name) {
    return name.isEmpty() ? name : name.replace('-', ' ').replace(0, 1, name.front().toUpper());
}

Cell entryOutcome(const JournalEntry& entry) {
    using enum desk::Tone;
    static const QHash<QString, desk::Tone> tones{
        {"succeeded", Good}, {"failed", Bad}, {"refused", Warning}, {"unknown", Warning}, {"awaiting-approval", Info}};
    return entry.outcome.isEmpty() ? Cell() : pillCell(spelledOut(entry.outcome), tones.value(entry.outcome, Neutral));
}

Columns<JournalEntry> journalColumns(const Session& session) {
    return {
        {{.id = "at", .title = Text::tr("When"), .width = 192},
         [&session](const JournalEntry& entry) { return Cell{.text = fullTime(entry.at, session)}; }},
        {{.id = "user", .title = Text::tr("Who"), .width = 90},
         [](const JournalEntry& entry) { return Cell{.text = entry.user}; }},
        {{.id = "action", .title = Text::tr("Did"), .width = 124},
         [](const JournalEntry& entry) { return Cell{.text = spelledOut(entry.action)}; }},
        {{.id = "case", .title = Text::tr("Case"), .width = 66, .spare = 1},
         [](const JournalEntry& entry) { return Cell{.text = entry.caseId, .look = Cell::Look::Muted}; }},
        {{.id = "reason", .title = Text::tr("Reason"), .width = 96, .stretch = 1},
         [](const JournalEntry& entry) { return Cell{.text = entry.reason}; }},
        {{.id = "outcome", .title = Text::tr("Outcome"), .width = 110}, entryOutcome},
    };
}

} // namespace

JournalScreen::JournalScreen(Context context)
    : Screen(context), m_query(new Query(session, this)),
      m_entries(
          new LazyModel<desk::EntryId, JournalEntry>(session, desk::journalEntries, journalColumns(session), this)),
      m_filter(new FilterField(tr("Filter the journal  ( / )"),
                               tr("Words to search for, and terms such as\n"
                                  "user:NAME   action:retry   case:88409   run:7   outcome:failed   age<2h"))),
      m_table(new Table(m_entries, "journal", tr("Journal"))), m_count(new Label({}, Label::Look::Strong)),
      m_news(button({}, ButtonLook::Chip, "news")), m_tools(row({{m_filter, 1}})), m_details(column({}, 6)) {
    QFrame* pane = framed(column({scrolled(column({m_details, Stretch()}, 0, {16, 14, 16, 14}))}), "pane");
    pane->setMinimumWidth(300);
    m_count->setMinimumHeight(24);
    auto* list =
        column({m_tools, m_filter->errorLabel(), row({m_count, m_news, Stretch()}), {m_table, 1}}, 8, ScreenMargins);
    setLayout(row({besidePane(framed(list), pane)}));
    setFocusProxy(m_table);
    m_news->hide();
    m_table->setPlaceholder(tr("Reading…"));

    offer("filter", tr("Filter"), {Qt::Key_Slash, QKeySequence::Find}, [this] { m_filter->startTyping(); });
    offer("showNew", tr("Show new entries"), {Qt::Key_Period}, [this] { search(); });
    m_tools->addWidget(offerExport(*this, context, [this]() -> Exportable {
        return {"journal", [ids = m_entries->ids()](desk::Desk& desk, const QString& path) {
                    return desk::exportJournal(desk, *ids, path);
                }};
    }));
    connect(m_news, &QPushButton::clicked, this, &JournalScreen::search);
    connect(m_filter, &FilterField::changed, this, &JournalScreen::search);
    connect(m_filter, &FilterField::left, m_table, qOverload<>(&QWidget::setFocus));
    connect(m_table, &Table::cursorMoved, this, &JournalScreen::present);
    connect(m_entries, &TableModel::dataChanged, this, &JournalScreen::present);
    connect(m_entries, &TableModel::failed, &session, &Session::failed);
}

void JournalScreen::open(const QString& filter) {
    m_filter->setText(filter);
    search();
}

void JournalScreen::search() {
    m_searched = m_filter->text();
    m_query->ask([filter = m_searched](desk::Desk& desk) { return desk::findEntries(desk, filter); },
                 [this](Result<EntryIds> ids) {
                     m_filter->setError(ids ? QString() : ids.error().message);
                     if (ids)
                         adopt(std::move(*ids));
                 });
}

void JournalScreen::showEvent(QShowEvent* /*event*/) {
    search();
}

void JournalScreen::refresh() {
    m_query->askAgain([filter = m_searched](desk::Desk& desk) { return desk::findEntries(desk, filter); },
                      [this](Result<EntryIds> ids) {
                          if (!ids)
                              return m_filter->setError(ids.error().message);
                          if (m_entries->size() == 0)
                              return adopt(std::move(*ids));
                          const auto added =
                              std::ranges::lower_bound(*ids, m_entries->idAt(0), std::greater()) - ids->begin();
                          m_news->setText(tr("%1 new · show").arg(countText(added)));
                          m_news->setVisible(added > 0);
                      });
}

void JournalScreen::adopt(EntryIds ids) {
    m_entries->setIds(std::move(ids));
    m_count->setText(countText(m_entries->size(), tr("entry"), tr("entries")));
    m_news->hide();
    if (m_searched.isEmpty())
        m_table->setPlaceholder(
            tr("Nothing has been done yet"),
            tr("Every retry, decision and change made from this desk is kept here, with its reason."));
    else
        m_table->setPlaceholder(tr("No entry matches"));
    m_table->setCursorRow(m_entries->size() > 0 ? 0 : -1);
    present();
}

void JournalScreen::present() {
    const JournalEntry* entry = m_entries->rowAt(m_table->cursorRow());
    const desk::EntryId id = entry ? entry->id : desk::EntryId::None;
    if ((!entry && m_entries->size() > 0) || std::exchange(m_presented, id) == id)
        return;
    clearLayout(m_details);
    if (!entry)
        return;
    const auto section = [this](const QString& title, QWidget* content) {
        m_details->addSpacing(8);
        m_details->addWidget(new Label(title, Label::Look::Section));
        m_details->addWidget(content);
    };
    const auto words = [&](const QString& title, const QString& text) {
        if (!text.isEmpty())
            section(title, paragraph(clipped(text, 2000)));
    };
    const auto code = [&](const QString& title, const QString& text) {
        if (text.isEmpty())
            return;
        auto* view = new CodeView(title, 12);
        view->setCode(QString(text).replace(',', text.contains(' ') || text.contains('"') ? "," : "\n"));
        section(title, view);
    };
    const auto link = [this](const QString& text, const std::function<void()>& follow) {
        QPushButton* made = button(text);
        connect(made, &QPushButton::clicked, this, follow);
        return made;
    };

    m_details->addWidget(paragraph(spelledOut(entry->action), Label::Look::Title));
    m_details->addWidget(paragraph(dotted({entry->user, fullTime(entry->at, session)}), Label::Look::Muted));
    words(tr("REASON"), entry->reason);
    words(tr("OUTCOME"), dotted({spelledOut(entry->outcome), entry->details}));
    code(tr("BEFORE"), entry->before);
    code(tr("AFTER"), entry->after);
    QBoxLayout* links = row({}, 6, {0, 10, 0, 0});
    if (const auto queue = desk::queueNamed(entry->queue); queue && !entry->caseId.isEmpty())
        links->addWidget(link(tr("Show case %1").arg(entry->caseId), [this, queue, id = entry->caseId] {
            navigator.showQueue(*queue, "state:any " + desk::termText("id", id));
        }));
    if (entry->run != desk::RunId::None)
        links->addWidget(
            link(tr("Show run %1").arg(qint64(entry->run)), [this, run = entry->run] { navigator.showRun(run); }));
    links->addStretch();
    m_details->addLayout(links);
}

} // namespace redrive::ui
