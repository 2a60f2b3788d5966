#include "ui/screens/queue/QueueScreen.h"

#include "ui/models/CaseColumns.h"
#include "ui/screens/plan/EditDialog.h"
#include "ui/screens/queue/CaseList.h"
#include "ui/screens/queue/DetailPane.h"
#include "ui/widgets/Controls.h"

namespace redrive::ui {

using desk::Action;

QueueScreen::QueueScreen(Context context, desk::Queue queue)
    : CaseScreen(context, queue, caseColumns(queue, context.session)),
      m_retry(offer("retry", {}, {Qt::Key_R}, [this] { previewChosen(Action::Retry); })),
      m_dismiss(offer("dismiss", {}, {Qt::Key_D}, [this] { previewChosen(chosenDismissal()); })),
      m_retryOne(
          offer("retryOne", tr("Retry this case…"), {Qt::SHIFT | Qt::Key_R}, [this] { previewCursor(Action::Retry); })),
      m_edit(offer("edit", tr("Edit and retry…"), {Qt::Key_E}, [this] { edit(); })),
      m_dismissOne(offer("dismissOne", {}, {Qt::SHIFT | Qt::Key_D}, [this] { previewCursor(cursorDismissal()); })),
      m_makeRecoverable(offer("makeRecoverable", tr("Make recoverable…"), {},
                              [this] { navigator.showScreen("codes", unlistedCodes().join(',')); })) {
    m_retryOne->setIconText(tr("Retry this case"));
    // Their pane has a fourth button.
    if (queue == desk::Queue::Transactions) {
        m_retryOne->setIconText(tr("Retry"));
        m_edit->setIconText(tr("Edit"));
    }
    if (queue == desk::Queue::Rejections) {
        m_retryOne->setText(tr("Resubmit this case…"));
        m_retryOne->setIconText(tr("Resubmit"));
        m_edit->setText(tr("Repair this row…"));
        m_edit->setIconText(tr("Repair"));
    }
    m_edit->setVisible(queue != desk::Queue::Jobs && queue != desk::Queue::Instructions);
    list().addTool(actionButton(m_makeRecoverable));
    list().addToBar(actionButton(m_dismiss));
    list().addToBar(actionButton(m_retry, queue == desk::Queue::Rejections ? ButtonLook::Plain : ButtonLook::Primary));
    for (QAction* action : {m_retryOne, m_edit, m_dismissOne})
        pane().addButton(actionButton(action, ButtonLook::Compact));
}

Action QueueScreen::chosenDismissal() const {
    const auto terms = desk::splitTerms(list().shownFilter()).value_or(std::vector<desk::Term>());
    QSet<QString> states;
    for (const desk::Term& term : terms) {
        if (term.name == "state")
            states.insert(term.value);
    }
    return states == QSet{desk::nameOf(desk::CaseState::Dismissed)} ? Action::Restore : Action::Dismiss;
}

Action QueueScreen::cursorDismissal() const {
    const desk::Detail* detail = pane().detail();
    return detail && detail->row.item.dismissedAt ? Action::Restore : Action::Dismiss;
}

QStringList QueueScreen::unlistedCodes() const {
    QStringList codes = list().cause() ? list().cause()->codes : QStringList();
    codes.removeIf([this](const QString& code) { return session.settings().recoverableCodes.contains(code); });
    return codes;
}

void QueueScreen::edit() {
    if (list().cursorRef() != desk::CaseRef::None)
        (new EditDialog({session, navigator}, queue(), list().cursorRef(), this))->open();
}

void QueueScreen::updateActions() {
    describeChosen(m_retry, Action::Retry, list().whyNotSend());
    describeChosen(m_dismiss, chosenDismissal(), {});

    // An edit can cure a wrong date, and the preview takes decisions; nothing gets past any other block.
    const desk::Detail* detail = pane().detail();
    const desk::Verdict verdict = detail ? desk::verdictOf(detail->row.outlook) : desk::Verdict::Ready;
    QString whyNotRetry = whyNoCursor().isEmpty() ? session.whyNotSend() : whyNoCursor();
    QString whyNotEdit = whyNotRetry;
    if (verdict == desk::Verdict::Blocked || verdict == desk::Verdict::AlreadyDone) {
        whyNotRetry = detail->explanation;
        if (detail->row.outlook != desk::Reason::DateAhead && detail->row.outlook != desk::Reason::NeedsRepair)
            whyNotEdit = detail->explanation;
    }
    setWhyNot(m_retryOne, whyNotRetry);
    setWhyNot(m_edit, whyNotEdit);
    m_dismissOne->setText(tr("%1 this case…").arg(desk::titleOf(cursorDismissal())));
    m_dismissOne->setIconText(desk::titleOf(cursorDismissal()));
    setWhyNot(m_dismissOne, verdict == desk::Verdict::AlreadyDone ? detail->explanation : whyNoCursor());
    m_makeRecoverable->setVisible(session.settings().hasRecoverableCodes && !unlistedCodes().isEmpty());
}

} // namespace redrive::ui
