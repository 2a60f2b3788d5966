#include "ui/screens/transactions/TransactionsScreen.h"

#include "ui/models/Session.h"
#include "ui/models/Wording.h"
#include "ui/screens/plan/PlanDialog.h"
#include "ui/screens/queue/CaseList.h"
#include "ui/screens/queue/DetailPane.h"
#include "ui/screens/transactions/StepDiagram.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layouts.h"

#include <QMenu>

namespace redrive::ui {

using desk::Action;

TransactionsScreen::TransactionsScreen(Context context)
    : QueueScreen(context, desk::Queue::Transactions), m_diagnosis(new Banner(Qt::Vertical)),
      m_diagram(new StepDiagram), m_facts(paragraph()), m_relatives(column({}, 4)),
      m_section(framed(column({new Label(tr("STEPS"), Label::Look::Section), m_diagram, m_facts, m_relatives}))) {
    m_facts->setObjectName("facts");
    pane().addSectionAbove(m_section);
    pane().addSectionOnTop(m_diagnosis);

    auto* chosenMenu = new QMenu(this);
    auto* cursorMenu = new QMenu(this);
    m_fromChosen = chosenMenu->addMenu(tr("Retry from"));
    m_fromCursor = cursorMenu->addMenu(tr("Retry from"));
    m_fromCursor->setObjectName("retryFrom");
    connect(m_fromChosen, &QMenu::aboutToShow, this, [this] { offerSteps(m_fromChosen, false); });
    connect(m_fromCursor, &QMenu::aboutToShow, this, [this] { offerSteps(m_fromCursor, true); });
    for (const Action action : {Action::Continue, Action::Replay, Action::Rethrow, Action::Abort, Action::Match}) {
        const QString name = desk::nameOf(action);
        m_ways.push_back({action, offer(name, {}, {}, [this, action] { previewChosen(action); }),
                          offer(name + "One", tr("%1 this case…").arg(desk::titleOf(action)), {},
                                [this, action] { previewCursor(action); })});
        chosenMenu->addAction(m_ways.back().forChosen);
        cursorMenu->addAction(m_ways.back().forCursor);
    }
    QPushButton* forChosen = button(tr("Resolve"), ButtonLook::Plain, "resolve");
    QPushButton* forCursor = button(tr("Resolve"), ButtonLook::Compact, "resolveOne");
    forChosen->setMenu(chosenMenu);
    forCursor->setMenu(cursorMenu);
    list().addTool(forChosen);
    pane().addButton(forCursor);
    // Four buttons fit the pane only with short words.
    findChild<QAction*>("retryOne")->setIconText(tr("Retry"));
    findChild<QAction*>("edit")->setIconText(tr("Edit"));
    connect(&pane(), &DetailPane::changed, this, &TransactionsScreen::present);
}

void TransactionsScreen::present() {
    const desk::Detail* detail = pane().detail();
    if (!detail)
        return;
    presentDiagnosis(*detail);
    m_diagram->setSteps(detail->steps);
    m_facts->setOrHide(detail->facts.join('\n'));
    presentRelatives(detail->relatives);
    m_section->setHidden(detail->steps.empty() && detail->facts.isEmpty());
    fetchTrail(detail->row.item);
}

void TransactionsScreen::presentDiagnosis(const desk::Detail& detail) {
    if (!detail.finding)
        return m_diagnosis->hide();
    const auto& [diagnosis, evidence] = *detail.finding;
    const bool canMatch =
        (detail.row.item.offers & desk::offerOf(Action::Match)) != 0 && session.whyNotSend().isEmpty();
    m_diagnosis->say({desk::Tone::Info, titleOf(diagnosis), evidence + "\n\n" + adviceOn(diagnosis),
                      canMatch ? tr("Match the reply…") : QString(), [this] { previewCursor(Action::Match); }});
}

void TransactionsScreen::presentRelatives(const std::vector<desk::Relative>& relatives) {
    constexpr size_t MostShown = 8;
    clearLayout(m_relatives);
    for (size_t place = 0; place < std::min(relatives.size(), MostShown); ++place) {
        const desk::Relative& each = relatives[place];
        m_relatives->addWidget(framed(row({{new Label(dotted({each.role + ' ' + each.id, each.step})), 1},
                                           new Pill(each.phase.left(1).toUpper() + each.phase.mid(1), each.tone)})));
    }
    if (relatives.size() > MostShown)
        m_relatives->addWidget(new Label(tr("And more; those that need attention come first."), Label::Look::Small));
}

void TransactionsScreen::fetchTrail(const desk::Case& item) {
    const std::pair wanted(item.ref, item.lastAttempt);
    if (session.syncError() || std::exchange(m_fetched, wanted) == wanted)
        return;
    session.fetch(
        this, [ref = item.ref](desk::Desk& desk) { return desk::fetchCaseDetail(desk, ref); },
        [this](const Result<>& fetched) {
            if (fetched)
                pane().follow(list().cursorRef());
            else
                m_fetched = {};
        });
}

void TransactionsScreen::offerSteps(QMenu* menu, bool forCursor) {
    menu->clear();
    const desk::Detail* detail = pane().detail();
    for (const desk::StepMark& step : detail ? detail->steps : std::vector<desk::StepMark>{}) {
        if (step.state == "other")
            continue;
        menu->addAction(step.name + "…", this, [this, forCursor, from = step.name] {
            const desk::CaseRefs refs = forCursor ? desk::CaseRefs{list().cursorRef()} : list().cases().chosen();
            (new PlanDialog({session, navigator}, queue(), {.choices = desk::choose(refs, Action::Retry), .from = from},
                            forCursor, this))
                ->open();
        });
    }
}

void TransactionsScreen::updateActions() {
    QueueScreen::updateActions();
    const desk::Detail* detail = pane().detail();
    const auto whyNot = [&](Action action) {
        if (!detail)
            return tr("No case is under the cursor.");
        return detail->row.item.offers & desk::offerOf(action) ? session.whyNotSend()
                                                               : tr("Its state does not allow this.");
    };
    for (const Way& way : m_ways) {
        describeChosen(way.forChosen, way.action, session.whyNotSend());
        setWhyNot(way.forCursor, whyNot(way.action));
    }
    const bool hasSteps = detail && !detail->steps.empty();
    m_fromChosen->setEnabled(hasSteps && list().whyNotAct().isEmpty() && session.whyNotSend().isEmpty());
    m_fromCursor->setEnabled(hasSteps && whyNot(Action::Retry).isEmpty());
}

} // namespace redrive::ui
