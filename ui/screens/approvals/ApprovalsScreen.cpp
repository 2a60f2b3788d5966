#include "ui/screens/approvals/ApprovalsScreen.h"

#include "ui/models/CaseColumns.h"
#include "ui/models/Query.h"
#include "ui/models/Wording.h"
#include "ui/screens/plan/PlanDialog.h"
#include "ui/screens/queue/CaseList.h"
#include "ui/screens/queue/DetailPane.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Table.h"

namespace redrive::ui {

using desk::Action;

namespace {

/// A staged decision takes the place of the outlook, but never hides a warning.
Columns<desk::CaseRow> columnsWithDecisions(const Session& session, const std::shared_ptr<Staging>& staging) {
    auto columns = caseColumns(desk::Queue::Approvals, session);
    columns.back().cell = [staging](const desk::CaseRow& row) {
        const auto decision = staging->decisionOn(row.item.ref);
        if (!decision)
            return outlookCell(row);
        if (*decision == Action::Reject)
            return pillCell(ApprovalsScreen::tr("✕ To reject"), desk::Tone::Bad);
        if (row.outlook == desk::Reason::CanApprove)
            return pillCell(ApprovalsScreen::tr("✓ To approve"), desk::Tone::Info);
        return pillCell("✓ " + desk::labelOf(row.outlook), desk::Tone::Warning);
    };
    return columns;
}

Result<desk::CaseRefs> ownItems(desk::Desk& desk, const QString& user) {
    const auto rows =
        desk::Filter::parse(desk::termText("maker", user))
            .and_then([&](const desk::Filter& filter) { return desk::findCases(desk, desk::Queue::Approvals, filter); })
            .and_then([&](const desk::CaseRefs& refs) { return desk::caseRows(desk, refs); });
    if (!rows)
        return fail(rows.error());
    desk::CaseRefs own;
    for (const desk::CaseRow& row : *rows) {
        if (row.outlook == desk::Reason::OwnItem)
            own.push_back(row.item.ref);
    }
    std::ranges::sort(own);
    return own;
}

} // namespace

ApprovalsScreen::ApprovalsScreen(Context context) : ApprovalsScreen(context, std::make_shared<Staging>()) {}

ApprovalsScreen::ApprovalsScreen(Context context, std::shared_ptr<Staging> staging)
    : CaseScreen(context, desk::Queue::Approvals, columnsWithDecisions(context.session, staging)),
      m_staging(std::move(staging)), m_ownQuery(new Query(session, this)),
      m_approve(offer("approve", tr("Mark to approve"), {Qt::Key_A}, [this] { stage(Action::Approve); })),
      m_reject(offer("reject", tr("Mark to reject"), {Qt::Key_X}, [this] { stage(Action::Reject); })),
      m_undo(offer("undo", tr("Undo the last mark"), {Qt::Key_U, QKeySequence::Undo}, [this] { undo(); })),
      m_review(offer("review", {}, {Qt::Key_R, Qt::CTRL | Qt::Key_Return}, [this] { review(); })),
      m_approveAll(
          offer("approveAll", {}, {Qt::SHIFT | Qt::Key_A}, [this] { showOutcomesOf(previewChosen(Action::Approve)); })),
      m_rejectAll(
          offer("rejectAll", {}, {Qt::SHIFT | Qt::Key_X}, [this] { showOutcomesOf(previewChosen(Action::Reject)); })),
      m_staged(new Label({}, Label::Look::Muted)) {
    m_approve->setIconText(tr("Approve (A)"));
    m_reject->setIconText(tr("Reject (X)"));
    m_undo->setIconText(tr("Undo (U)"));
    m_staged->setObjectName("staged");
    list().addToBar(m_staged);
    list().addToBar(actionButton(m_rejectAll));
    list().addToBar(actionButton(m_approveAll, ButtonLook::Primary));
    list().addToBar(actionButton(m_review, ButtonLook::Primary));
    for (QAction* action : {m_approve, m_reject, m_undo})
        pane().addButton(actionButton(action, ButtonLook::Compact));
}

QString ApprovalsScreen::unsavedWork() const {
    if (m_staging->size() == 0)
        return {};
    return tr("Your marks on %1 in Approvals have not been sent.").arg(casesText(m_staging->size()));
}

void ApprovalsScreen::refresh() {
    CaseScreen::refresh();
    m_ownQuery->askAgain([user = session.account().user](desk::Desk& desk) { return ownItems(desk, user); },
                         [this](Result<desk::CaseRefs> own) {
                             if (!own)
                                 return emit session.failed(own.error());
                             m_own = std::move(*own);
                             m_staging->forget(m_own);
                             restage();
                         });
}

void ApprovalsScreen::stage(Action action) {
    if (std::ranges::binary_search(m_own, list().cursorRef()))
        navigator.notify(tr("You made that item, so another checker must decide. It was passed over."));
    else
        m_staging->stage(list().cursorRef(), action);
    list().table().moveCursorBy(1);
    restage();
}

void ApprovalsScreen::undo() {
    if (const int row = list().cases().rowOf(m_staging->undo()); row >= 0)
        list().table().setCursorRow(row);
    restage();
}

void ApprovalsScreen::review() {
    auto* dialog = new PlanDialog({session, navigator}, queue(), {.choices = m_staging->choices()}, true, this);
    connect(dialog, &QDialog::accepted, this, [this] {
        *m_staging = {};
        restage();
    });
    showOutcomesOf(dialog);
    dialog->open();
}

void ApprovalsScreen::showOutcomesOf(PlanDialog* dialog) {
    connect(dialog, &QDialog::accepted, this, [this, dialog] { navigator.showRun(dialog->run()); });
}

void ApprovalsScreen::restage() {
    list().cases().redraw();
    updateActions();
}

void ApprovalsScreen::updateActions() {
    const int staged = m_staging->size();
    setWhyNot(m_approve, whyNoCursor());
    setWhyNot(m_reject, whyNoCursor());
    setWhyNot(m_undo, staged > 0 ? QString() : tr("Nothing is marked."));
    m_review->setText(tr("Review %1…").arg(countText(staged, tr("decision"), tr("decisions"))));
    m_review->setVisible(staged > 0);
    setWhyNot(m_review, session.whyNotSend());
    m_approveAll->setVisible(staged == 0);
    m_rejectAll->setVisible(staged == 0);
    describeChosen(m_approveAll, Action::Approve, list().whyNotSend());
    describeChosen(m_rejectAll, Action::Reject, list().whyNotSend());
    m_staged->setText(staged == 0 ? QString()
                                  : tr("%1 to approve · %2 to reject")
                                        .arg(countText(m_staging->count(Action::Approve)),
                                             countText(m_staging->count(Action::Reject))));
}

} // namespace redrive::ui
