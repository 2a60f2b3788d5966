#pragma once

#include "core/desk/rejections/Intake.h"
#include "ui/models/ListModel.h"
#include "ui/screens/Screen.h"

namespace redrive::ui {

class Banner;
class Label;
class Query;
class Table;

/// The files that the inboxes took, each with its control totals and its return file.
class FilesScreen : public Screen {
    Q_OBJECT
public:
    explicit FilesScreen(Context context);

protected:
    void refresh() override;

private:
    void present(desk::Intake intake);
    void describe();
    void showRejected();
    void returnRows();
    void changeRetries();

    Query* m_query;
    ListModel<desk::IntakeFile>* m_files;
    Table* m_table;
    Banner* m_trouble;
    Label* m_inboxes;
    Label* m_about;
    QAction* m_retries;
    QAction* m_return;
    QAction* m_show;
    std::optional<qint64> m_retryCount;
};

} // namespace redrive::ui
