#pragma once

#include "core/desk/team/Handover.h"
#include "ui/screens/Screen.h"
#include "ui/widgets/Dialog.h"

class QComboBox;
class QTextBrowser;

namespace redrive::ui {

class Query;

/// The handover report: to read, to save as a PDF, and to record.
class HandoverDialog : public Dialog {
    Q_OBJECT
public:
    HandoverDialog(Context context, QWidget* parent);

private:
    void read();
    void savePdf();
    void record();

    Context m_context;
    Query* m_query;
    QComboBox* m_period;
    QPushButton* m_save;
    QTextBrowser* m_page;
    desk::Handover m_handover;
    QString m_html;
};

} // namespace redrive::ui
