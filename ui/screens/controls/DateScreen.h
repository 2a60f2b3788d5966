#pragma once

#include "core/desk/Controls.h"
#include "ui/models/ListModel.h"
#include "ui/screens/Screen.h"

class QCheckBox;
class QDateEdit;
class QLineEdit;

namespace redrive::ui {

class Banner;
class Label;
class PendingChanges;
class Query;

/// The business date: where it stands, what moving it would do, and then the way to the retry.
class DateScreen : public Screen {
    Q_OBJECT
public:
    explicit DateScreen(Context context);

protected:
    void refresh() override;

private:
    struct Figure {
        Label* value = nullptr;
        Label* note = nullptr;
    };
    static QWidget* figureCard(const QString& title, Figure& figure);

    void showFigures();
    void preview();
    void present();
    void moveDate();
    void offerRetry(const desk::DateChange& change);

    Query* m_previewQuery;
    Query* m_historyQuery;
    ListModel<desk::ServerChange>* m_history;
    Figure m_business;
    Figure m_calendar;
    Figure m_cob;
    PendingChanges* m_pending;
    Banner* m_result;
    QDateEdit* m_date;
    Label* m_effect;
    Banner* m_warning;
    QCheckBox* m_understood;
    QLineEdit* m_reason;
    QAction* m_move;
    /// What is on show, or why there is nothing.
    Result<desk::DateChange> m_change;
    /// Once the user has picked a date, it no longer follows the calendar.
    bool m_picked = false;
    bool m_moving = false;
};

} // namespace redrive::ui
