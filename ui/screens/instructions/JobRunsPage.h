#pragma once

#include "core/desk/instructions/Activity.h"
#include "ui/models/ListModel.h"
#include "ui/screens/Screen.h"

namespace redrive::ui {

class ChartView;
class CodeView;
class Label;
class Table;

/// Paid and failed by day, the job's runs, and the error of the run under the cursor.
class JobRunsPage : public QWidget {
    Q_OBJECT
public:
    explicit JobRunsPage(Context context);
    void present(const desk::JobActivity& activity);

private:
    void showError();

    Session& m_session;
    ListModel<desk::InstructionRun>* m_runs;
    Label* m_basis;
    ChartView* m_chart;
    Table* m_table;
    CodeView* m_error;
};

} // namespace redrive::ui
