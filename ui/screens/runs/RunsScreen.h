#pragma once

#include "core/desk/Runs.h"
#include "ui/models/ListModel.h"
#include "ui/screens/Screen.h"

class QBoxLayout;

namespace redrive::ui {

class Banner;
class Label;
class ProgressBar;
class Query;
class Table;

/// Every run, and each item's outcome in the one under the cursor.
class RunsScreen : public Screen {
    Q_OBJECT
public:
    explicit RunsScreen(Context context);
    /// A run's number.
    void open(const QString& run) override;

protected:
    void refresh() override;
    void hideEvent(QHideEvent* event) override;

private:
    void present();
    void showCase(int row);

    desk::RunId m_shown = desk::RunId::None;
    std::optional<int> m_rowWhenLeft;
    Query* m_query;
    ListModel<desk::Run>* m_runs;
    ListModel<desk::RunItem>* m_items;
    Table* m_runTable;
    Table* m_itemTable;
    Label* m_title;
    Label* m_about;
    Banner* m_stopReason;
    ProgressBar* m_progress;
    QAction* m_pause;
    QAction* m_resume;
    QAction* m_cancel;
    QBoxLayout* m_tools;
    QWidget* m_details;
};

} // namespace redrive::ui
