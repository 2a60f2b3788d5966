#pragma once

#include "core/desk/instructions/Activity.h"
#include "ui/models/ListModel.h"
#include "ui/screens/queue/QueueScreen.h"

class QButtonGroup;
class QLineEdit;
class QStackedWidget;

namespace redrive::ui {

class ForecastPage;
class JobRunsPage;
class Label;
class ProgressBar;
class Query;

/// The queue of unpaid due dates, with pages beside it for the job's runs, the forecast and repeat failures.
class InstructionsScreen : public QueueScreen {
    Q_OBJECT
public:
    explicit InstructionsScreen(Context context);
    void open(const QString& filter) override;

protected:
    void refresh() override;
    void updateActions() override;

private:
    enum class Page { Unpaid, Runs, Forecast, Repeats };

    [[nodiscard]] QWidget* makeRepeatsPage();
    [[nodiscard]] QLayout* makeTabs();
    void showPage(Page page);
    void present(const desk::JobActivity& activity);
    void openInstruction(qint64 id);
    [[nodiscard]] qint64 instructionAtCursor() const;

    Query* m_activityQuery;
    Query* m_repeatsQuery;
    ListModel<desk::RepeatFailure>* m_repeats;
    QStackedWidget* m_pages;
    QButtonGroup* m_tabs;
    JobRunsPage* m_runsPage;
    ForecastPage* m_forecastPage;
    Label* m_lastRun;
    ProgressBar* m_progress;
    Banner* m_rolledBack;
    QLineEdit* m_number;
    /// Those about cases, whose keys must not work while the cases do not show.
    QList<QAction*> m_caseActions;
    QList<QAction*> m_hiddenActions;
    QAction* m_history;
    QAction* m_runJob;
    bool m_running = false;
};

} // namespace redrive::ui
