#pragma once

#include "core/desk/instructions/Forecast.h"
#include "ui/models/ListModel.h"
#include "ui/screens/Screen.h"
#include "ui/widgets/Dialog.h"

class QLineEdit;

namespace redrive::ui {

class Label;
class Table;

/// Shows what the standing-instruction job would pay now, and starts it. The run goes on after the dialog has closed.
class RunJobDialog : public Dialog {
    Q_OBJECT
public:
    RunJobDialog(Context context, QWidget* screen);

private:
    void present(Result<desk::Forecast> plan);
    void updateDeed();
    void start();

    Context m_context;
    std::shared_ptr<const desk::Forecast> m_plan;
    ListModel<desk::DuePayment>* m_payments;
    Label* m_summary;
    Banner* m_remarks;
    Table* m_table;
    QLineEdit* m_reason;
};

} // namespace redrive::ui
