#pragma once

#include "ui/models/Staging.h"
#include "ui/screens/queue/CaseScreen.h"

namespace redrive::ui {

class Label;
class PlanDialog;
class Query;

/// The checker's queue. A and X stage a decision and move on; one review sends them all.
class ApprovalsScreen : public CaseScreen {
    Q_OBJECT
public:
    explicit ApprovalsScreen(Context context);
    [[nodiscard]] QString unsavedWork() const override;

protected:
    void refresh() override;
    void updateActions() override;

private:
    ApprovalsScreen(Context context, std::shared_ptr<Staging> staging);
    void stage(desk::Action action);
    void undo();
    void review();
    void showOutcomesOf(PlanDialog* dialog);
    void restage();

    /// Shared with the column that shows it.
    std::shared_ptr<Staging> m_staging;
    Query* m_ownQuery;
    /// The items that this user made, and so may not decide. Sorted.
    desk::CaseRefs m_own;
    QAction* m_approve;
    QAction* m_reject;
    QAction* m_undo;
    QAction* m_review;
    QAction* m_approveAll;
    QAction* m_rejectAll;
    Label* m_staged;
};

} // namespace redrive::ui
