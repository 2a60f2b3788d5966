#include "ui/screens/plan/PlanDialog.h"

#include "ui/models/CaseColumns.h"
#include "ui/models/LazyModel.h"
#include "ui/models/Wording.h"
#include "ui/widgets/CodeView.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layouts.h"
#include "ui/widgets/Table.h"

#include <QCheckBox>
#include <QComboBox>
#include <QScrollArea>

#include <set>

namespace redrive::ui {

using desk::Decisions;
using desk::Verdict;

namespace {

constexpr int TrialSize = 10;

QString planTitle(desk::Queue queue, const desk::Choices& choices, const Session& session) {
    const desk::Action action = choices.empty() ? desk::mainAction(queue) : choices.front().action;
    if (queue == desk::Queue::Approvals)
        return PlanDialog::tr("Review decisions on %1").arg(serverTitle(session));
    return PlanDialog::tr("%1 %2 on %3")
        .arg(desk::titleOf(action, queue), desk::titleOf(queue).toLower(), serverTitle(session));
}

bool reachesServer(const desk::Choices& choices) {
    return std::ranges::none_of(choices, [](const desk::Choice& choice) {
        return choice.action == desk::Action::Dismiss || choice.action == desk::Action::Restore;
    });
}

} // namespace

void showChanges(CodeView& view, const std::vector<desk::FieldChange>& changes) {
    QStringList lines;
    CodeView::Marks marks;
    const auto add = [&](const QString& sign, const QString& field, const QString& value, desk::Tone tone) {
        if (value.isEmpty())
            return;
        marks.insert(int(lines.size()), tone);
        lines << QString(sign + ' ' + field + ": " + value).replace('\n', ' ');
    };
    for (const desk::FieldChange& change : changes) {
        add("−", change.field, change.before, desk::Tone::Bad);
        add("+", change.field, change.after, desk::Tone::Good);
    }
    view.setCode(lines.join('\n'), marks);
}

PlanDialog::PlanDialog(Context context, desk::Queue queue, desk::PlanRequest request, bool oneByOne, QWidget* parent)
    : Dialog(planTitle(queue, request.choices, context.session), tr("Confirm"), parent, 700), m_context(context),
      m_queue(queue), m_request(std::move(request)), m_oneByOne(oneByOne), m_sends(reachesServer(m_request.choices)),
      m_lines(column({}, 0)), m_lineArea(scrolled(m_lines)), m_remarks(paragraph()),
      m_changes(new CodeView(tr("Changes"), 8)), m_reason(reasonField()),
      m_trial(new QCheckBox(tr("Try %1 first, and stop if they fail").arg(TrialSize))),
      m_rate(choice(tr("Rate"), "rate")), m_pace(framed(row({m_trial, Stretch(), m_rate}))) {
    addToTitle(serverMarks(context.session));
    body()->addLayout(column({m_lineArea, m_changes, m_remarks, m_reason, m_pace}, 12));
    m_lines->addWidget(
        new Label(tr("Judging %1…").arg(casesText(qint64(m_request.choices.size()))), Label::Look::Muted));
    m_lineArea->setFixedHeight(40);
    m_remarks->setObjectName("remarks");
    m_trial->setChecked(true);
    for (QWidget* later : std::initializer_list<QWidget*>{m_changes, m_remarks, m_pace})
        later->hide();
    m_reason->setFocus();
    connect(m_reason, &QLineEdit::textEdited, this, [this] { restyle(m_reason, "wrong", false); });
    connect(this, &Dialog::confirmed, this, &PlanDialog::confirm);
    plan();
}

void PlanDialog::plan() {
    m_plan.reset();
    setDeed(tr("Confirm"), tr("The cases are being judged."));
    m_context.session.fetch(
        this, [request = m_request](desk::Desk& desk) { return desk::makePlan(desk, request); },
        [this, generation = ++m_generation](Result<desk::Plan> plan) {
            if (generation != m_generation)
                return;
            setError(plan ? QString() : plan.error().message);
            if (!plan)
                return clearLayout(m_lines);
            m_plan = std::make_shared<const desk::Plan>(std::move(*plan));
            present();
        });
}

void PlanDialog::present() {
    const int ready = m_plan->tally[Verdict::Ready];
    presentLines();
    showChanges(*m_changes, m_plan->changes);
    m_changes->setHidden(m_plan->changes.empty());

    QStringList remarks = m_plan->remarks;
    const auto readyLines = std::ranges::count(m_plan->lines, Verdict::Ready,
                                               [](const desk::PlanLine& line) { return desk::verdictOf(line.reason); });
    // Each line has its own total, and one over approvals and rejections would mean nothing.
    if (readyLines > 1 && m_queue != desk::Queue::Approvals && !m_plan->readyAmounts.isEmpty())
        remarks << tr("The ready cases total %1.").arg(moneyText(m_plan->readyAmounts));
    if (m_sends && m_plan->backdated > 0)
        remarks << tr("Backdated: %1 will be booked on a date before the business date, %2.")
                       .arg(casesText(m_plan->backdated), dateText(m_context.session.settings().businessDate));
    m_remarks->setOrHide(remarks.join('\n'));

    if (m_rate->count() == 0) {
        std::set<double> rates{1, 5, 20, 50, 200, m_plan->suggestedRate};
        rates.erase(0);
        for (const double rate : rates)
            m_rate->addItem(tr("Rate: %1 a second").arg(rate), rate);
        m_rate->addItem(tr("Rate: no limit"), 0.0);
        m_rate->setCurrentIndex(m_rate->findData(m_plan->suggestedRate));
    }
    m_pace->setVisible(m_sends && ready > 1);
    m_trial->setVisible(ready > TrialSize);
    if (ready == 0)
        setDeed(tr("Nothing is ready"), tr("None of these cases is ready."));
    else
        setDeed(desk::deedOf(*m_plan));
}

void PlanDialog::presentLines() {
    if (focusWidget() && qobject_cast<QCheckBox*>(focusWidget()))
        m_reason->setFocus();
    clearLayout(m_lines);
    // A decision that was taken moves its cases to a ready line, and its box must go along.
    std::vector<Decision> taken{&Decisions::newKey, &Decisions::evenIfAlike, &Decisions::withoutChecker,
                                &Decisions::evenIfUnknown};
    std::erase_if(taken, [this](Decision decision) { return !(m_request.decisions.*decision); });

    for (const desk::PlanLine& line : m_plan->lines) {
        QBoxLayout* words = column({paragraph(desk::summaryOf(line.reason))}, 4);
        if (!line.amounts.isEmpty())
            words->addWidget(paragraph(moneyText(line.amounts), Label::Look::Muted));
        if (const Decision needed = desk::decisionFor(line.reason))
            words->addWidget(decisionBox(needed));
        if (line.reason == desk::Reason::NewKey || line.reason == desk::Reason::RiskAccepted) {
            for (const Decision decision : std::exchange(taken, {}))
                words->addWidget(decisionBox(decision));
        }
        addLine(line, words);
    }
    if (m_plan->rerunsFinishedSteps)
        taken.push_back(&Decisions::repeatEffects);
    for (const Decision decision : taken)
        m_lines->addLayout(row({decisionBox(decision)}, 0, {0, 8, 0, 0}));
    // New lines can be measured on the event loop's next turn. Those that a small window has no room for scroll.
    QTimer::singleShot(0, this, [this] {
        constexpr int RestOfDialog = 330;
        const int room = std::max(200, parentWidget()->window()->height() - RestOfDialog);
        m_lineArea->setFixedHeight(std::clamp(m_lines->totalHeightForWidth(m_lineArea->width()), 40, room));
    });
}

void PlanDialog::addLine(const desk::PlanLine& line, QBoxLayout* words) {
    const Verdict verdict = desk::verdictOf(line.reason);
    auto* count = new Label(countText(qint64(line.cases.size())), Label::Look::Strong);
    count->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    count->setFixedWidth(58);
    const bool flagged = verdict == Verdict::Ready && desk::toneOf(line.reason) != desk::Tone::Good;
    auto* pill = flagged ? new Pill(desk::labelOf(line.reason), desk::toneOf(line.reason))
                         : new Pill(desk::titleOf(verdict), desk::toneOf(verdict));
    if (line.reason == desk::Reason::CanReject)
        pill->set(desk::titleOf(desk::Action::Reject), desk::Tone::Bad);
    QFrame* pillCell = framed(row({pill, Stretch()}));
    pillCell->setFixedWidth(132);
    QPushButton* view = button(tr("View"), ButtonLook::Link, "view");
    view->setAccessibleName(tr("View %1: %2").arg(casesText(qint64(line.cases.size())), desk::summaryOf(line.reason)));
    connect(view, &QPushButton::clicked, this, [this, plan = m_plan, shown = &line] { viewCases(*shown); });
    m_lines->addWidget(framed(row({count, pillCell, {words, 1}, view}, 14, {0, 8, 0, 8}), "line"));
    m_lines->addWidget(rule());
}

QWidget* PlanDialog::decisionBox(Decision decision) {
    if (decision == &Decisions::evenIfAlike && !m_oneByOne)
        return paragraph(tr("To send any of these, tick them one by one."), Label::Look::Muted);
    auto* box = new QCheckBox(
        decision == &Decisions::evenIfUnknown   ? tr("Go on with them, although something may be done twice")
        : decision == &Decisions::repeatEffects ? tr("Repeat their effects: give the finished steps new keys")
        : decision == &Decisions::newKey        ? tr("Send them, with a new key where one is needed")
        : decision == &Decisions::evenIfAlike   ? tr("Both were meant: send them all the same")
                                                : tr("Send them without a checker"));
    if (m_queue == desk::Queue::Rejections && decision == &Decisions::newKey)
        box->setText(tr("The partner will not send them again: resubmit them"));
    box->setObjectName("decision");
    box->setChecked(m_request.decisions.*decision);
    connect(box, &QCheckBox::toggled, this, [this, decision](bool accepted) {
        m_request.decisions.*decision = accepted;
        plan();
    });
    return box;
}

void PlanDialog::viewCases(const desk::PlanLine& line) {
    auto* dialog =
        new Dialog(dotted({casesText(qint64(line.cases.size())), desk::summaryOf(line.reason)}), {}, this, 900);
    auto* model = new LazyModel<desk::CaseRef, desk::CaseRow>(m_context.session, desk::caseRows,
                                                              caseColumns(m_queue, m_context.session), dialog);
    model->setIds(line.cases);
    auto* table = new Table(model, "planned-" + desk::nameOf(m_queue), tr("Cases"),
                            m_queue == desk::Queue::Approvals ? Table::TwoLines : Table::OneLine);
    // The list's outlook knows nothing of this plan's decisions.
    table->setColumnUseful("outlook", false);
    table->setMinimumHeight(360);
    dialog->body()->addWidget(table);
    dialog->open();
}

void PlanDialog::confirm() {
    const desk::RunOptions options{
        .reason = m_reason->text().trimmed(), .rate = m_rate->currentData().toDouble(), .trial = m_trial->isChecked()};
    if (options.reason.isEmpty()) {
        restyle(m_reason, "wrong", true);
        m_reason->setFocus();
        return setError(tr("Give a reason. It is kept in the journal."));
    }
    setBusy(true);
    m_context.session.start(m_plan, options, this, [this](const Result<desk::RunId>& run) {
        setBusy(false);
        if (!run)
            return setError(run.error().message);
        m_run = *run;
        accept();
    });
}

} // namespace redrive::ui
