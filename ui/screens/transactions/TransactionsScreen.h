#pragma once

#include "core/desk/Detail.h"
#include "ui/screens/queue/QueueScreen.h"

class QBoxLayout;
class QMenu;

namespace redrive::ui {

class Banner;
class Label;
class StepDiagram;

/// The queue of transactions. Its pane also shows the steps and the relatives, and it offers every way on that a
/// transaction's state allows.
class TransactionsScreen : public QueueScreen {
    Q_OBJECT
public:
    explicit TransactionsScreen(Context context);

protected:
    void updateActions() override;

private:
    struct Way {
        desk::Action action;
        QAction* forChosen;
        QAction* forCursor;
    };

    void present();
    void presentDiagnosis(const desk::Detail& detail);
    void presentRelatives(const std::vector<desk::Relative>& relatives);
    /// Asks the engine for the calls of the case in the pane, once for each version of it.
    void fetchTrail(const desk::Case& item);
    /// The steps are those of the case under the cursor.
    void offerSteps(QMenu* menu, bool forCursor);

    Banner* m_diagnosis;
    StepDiagram* m_diagram;
    Label* m_facts;
    QBoxLayout* m_relatives;
    QWidget* m_section;
    std::vector<Way> m_ways;
    QMenu* m_fromChosen;
    QMenu* m_fromCursor;
    std::pair<desk::CaseRef, qint64> m_fetched{};
};

} // namespace redrive::ui
