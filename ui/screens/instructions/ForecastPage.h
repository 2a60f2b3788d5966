#pragma once

#include "core/desk/instructions/Forecast.h"
#include "ui/models/ListModel.h"

#include <QWidget>

class QPushButton;

namespace redrive::ui {

class Banner;
class Label;
class Session;
class Table;

/// The payments of a forecast, with the balances of their accounts.
[[nodiscard]] Columns<desk::DuePayment> paymentColumns();
/// Shows a forecast's danger or its remarks, or hides.
void sayRemarks(Banner& banner, const desk::Forecast& forecast);

/// What is due on the next business date, and which accounts look short. It asks the server whenever it is shown.
class ForecastPage : public QWidget {
    Q_OBJECT
public:
    explicit ForecastPage(Session& session);

signals:
    void chosen(qint64 instruction);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void ask();
    void present(Result<desk::Forecast> forecast);

    Session& m_session;
    ListModel<desk::ShortAccount>* m_accounts;
    ListModel<desk::DuePayment>* m_payments;
    Label* m_summary;
    Label* m_basis;
    Banner* m_remarks;
    QPushButton* m_again;
    Table* m_accountTable;
    Table* m_paymentTable;
};

} // namespace redrive::ui
