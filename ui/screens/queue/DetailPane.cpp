#include "ui/screens/queue/DetailPane.h"

#include "core/domain/FlowKey.h"
#include "ui/models/Query.h"
#include "ui/models/Wording.h"
#include "ui/screens/queue/Timeline.h"
#include "ui/widgets/CodeView.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layouts.h"

#include <QScrollArea>

namespace redrive::ui {

namespace {

/// A flow's keys read "rdf-<transaction>-…".
QString transactionOf(const desk::Detail& command) {
    const auto attempt = std::ranges::find(command.timeline, desk::Moment::Kind::Attempt, &desk::Moment::kind);
    return attempt == command.timeline.end() ? QString() : transactionOfFlowKey(attempt->key);
}

} // namespace

DetailPane::DetailPane(Context context)
    : m_context(context), m_query(new Query(context.session, this)), m_title(paragraph({}, Label::Look::Title)),
      m_subtitle(paragraph({}, Label::Look::Muted)), m_verdict(new Banner(Qt::Vertical)), m_timeline(new Timeline),
      m_requestLine(paragraph({}, Label::Look::Section)), m_request(new CodeView(tr("Request"), 24)),
      m_partial(paragraph({}, Label::Look::Small)), m_empty(paragraph({}, Label::Look::Muted)),
      m_buttons(row({Stretch()}, 6, {16, 10, 8, 12})) {
    setObjectName("pane");
    setAccessibleName(tr("Case details"));
    setMinimumWidth(340);
    m_title->setObjectName("caseTitle");
    m_partial->setObjectName("partial");
    m_empty->setAlignment(Qt::AlignCenter);
    m_empty->setMargin(24);
    m_sections = column({column({m_title, m_subtitle}, 3), m_verdict,
                         column({new Label(tr("ATTEMPTS"), Label::Look::Section), m_timeline}),
                         column({m_requestLine, m_request, m_partial}), Stretch()},
                        14, {16, 14, 16, 8});
    m_content = framed(column({{scrolled(m_sections), 1}, rule(), m_buttons}, 0));
    setLayout(column({m_content, m_empty}, 0));
    follow(desk::CaseRef::None);
}

void DetailPane::addSectionAbove(QWidget* section) {
    m_sections->insertWidget(m_sections->indexOf(m_verdict) + 1, section);
}

void DetailPane::addSectionOnTop(QWidget* section) {
    m_sections->insertWidget(m_sections->indexOf(m_verdict), section);
}

void DetailPane::addSection(QWidget* section) {
    m_sections->insertWidget(m_sections->count() - 2, section);
}

void DetailPane::addButton(QWidget* button) {
    m_buttons->insertWidget(m_buttons->count() - 1, button);
}

const desk::Detail* DetailPane::detail() const {
    return m_detail && m_detail->row.item.ref == m_ref ? &*m_detail : nullptr;
}

void DetailPane::follow(desk::CaseRef ref) {
    if (std::exchange(m_ref, ref) != ref)
        m_query->drop();
    const auto showNothing = [this](const QString& why) {
        m_detail.reset();
        m_empty->setText(why);
        m_content->hide();
        m_empty->show();
        emit changed();
    };
    if (ref == desk::CaseRef::None)
        return showNothing(tr("The case under the cursor shows here: why it failed, and what can be done."));
    m_query->askAgain([ref](desk::Desk& desk) { return desk::caseDetail(desk, ref); },
                      [this, showNothing](Result<desk::Detail> detail) {
                          if (!detail)
                              return showNothing(detail.error().message);
                          m_detail = std::move(*detail);
                          present();
                          emit changed();
                      });
}

void DetailPane::present() {
    const desk::Detail& detail = *m_detail;
    const desk::Case& item = detail.row.item;
    const Session& session = m_context.session;
    m_title->setText(clipped(dotted({item.command, item.subject}), 160));
    const QString age = desk::isClosed(detail.row.state)
                            ? desk::titleOf(detail.row.state).toLower()
                            : tr("open for %1").arg(durationText(session.now() - item.firstAt));
    m_subtitle->setText(
        clipped(dotted({tr("Case %1").arg(item.id), age, item.customer == item.subject ? "" : item.customer,
                        item.amount ? moneyText(*item.amount, item.currency).replace(' ', QChar::Nbsp) : QString()}),
                240));
    presentVerdict();
    std::vector<desk::Moment> moments = detail.timeline;
    std::erase_if(moments, [](const desk::Moment& moment) { return moment.kind == desk::Moment::Kind::Note; });
    m_timeline->setMoments(moments, session);

    m_requestLine->setText(dotted({tr("REQUEST"), clipped(detail.requestLine, 200)}));
    CodeView::Marks marks;
    for (const int line : detail.offendingLines)
        marks.insert(line, desk::Tone::Bad);
    const bool whole = m_request->setCode(detail.preview, marks) && !detail.partial;
    m_request->setHidden(detail.preview.isEmpty());
    m_requestLine->setHidden(detail.preview.isEmpty() && detail.requestLine.isEmpty());
    m_partial->setOrHide(whole
                             ? QString()
                             : tr("Partial preview. The whole request, of %1, is kept and would be sent.")
                                   .arg(locale().formattedDataSize(detail.payloadBytes, 1, QLocale::DataSizeSIFormat)));
    m_empty->hide();
    m_content->show();
}

void DetailPane::presentVerdict() {
    const desk::CaseRow& row = m_detail->row;
    Banner::Message message{
        .tone = desk::toneOf(row.outlook), .lead = desk::labelOf(row.outlook), .text = m_detail->explanation};
    const auto leadTo = [&](const QString& deed, const QString& screen, const QString& argument) {
        message.deed = deed;
        message.onDeed = [this, screen, argument] { m_context.navigator.showScreen(screen, argument); };
    };
    if (row.outlook == desk::Reason::DateAhead)
        leadTo(tr("Move the business date…"), "business-date", {});
    else if (row.outlook == desk::Reason::HeldByRun)
        leadTo(tr("Show the run"), "runs", QString::number(qint64(row.item.heldBy)));
    else if (row.outlook == desk::Reason::OwnedByFlow && m_context.session.account().kind == client::ServerKind::Engine)
        leadTo(tr("Show the transaction"), desk::nameOf(desk::Queue::Transactions),
               "state:any id:" + transactionOf(*m_detail));
    else if (row.outlook == desk::Reason::OnlyByMatch && !m_detail->source->transaction.isEmpty())
        leadTo(tr("Show the transaction"), desk::nameOf(desk::Queue::Transactions),
               "state:any id:" + m_detail->source->transaction);
    else if (row.outlook == desk::Reason::AwaitingChecker)
        leadTo(tr("Open Approvals"), desk::nameOf(desk::Queue::Approvals), {});
    m_verdict->say(std::move(message));
}

} // namespace redrive::ui
