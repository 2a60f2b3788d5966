#pragma once

#include "core/desk/Cases.h"
#include "ui/models/TableModel.h"
#include "ui/screens/Screen.h"

namespace redrive::ui {

class Banner;
class CaseList;
class DetailPane;
class PlanDialog;

/// What every queue's screen has: the list, the detail pane and the keys that move about them. A subclass adds the
/// queue's actions.
class CaseScreen : public Screen {
    Q_OBJECT
public:
    CaseScreen(Context context, desk::Queue queue, Columns<desk::CaseRow> columns);
    void open(const QString& filter) override;

    [[nodiscard]] desk::Queue queue() const { return m_queue; }
    [[nodiscard]] CaseList& list() const { return *m_list; }
    [[nodiscard]] DetailPane& pane() const { return *m_pane; }

protected:
    void refresh() override;
    /// Brings the actions' words, and whether they work, up to date.
    virtual void updateActions() = 0;

    /// Opens the preview for the ticked cases or, with none ticked, for all that are shown.
    PlanDialog* previewChosen(desk::Action action);
    /// The same for the case under the cursor.
    void previewCursor(desk::Action action);
    /// "Retry 3,993…"
    void describeChosen(QAction* action, desk::Action deed, const QString& whyNot);
    [[nodiscard]] QString whyNoCursor() const;

private:
    void offerMovement();
    void describeFeed();

    desk::Queue m_queue;
    CaseList* m_list;
    DetailPane* m_pane;
    Banner* m_feedNotice;
};

} // namespace redrive::ui
