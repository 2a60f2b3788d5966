#pragma once

#include "core/desk/Journal.h"
#include "ui/models/LazyModel.h"
#include "ui/screens/Screen.h"

class QBoxLayout;
class QPushButton;

namespace redrive::ui {

class FilterField;
class Label;
class Query;
class Table;

/// Who did what, when and why.
class JournalScreen : public Screen {
    Q_OBJECT
public:
    explicit JournalScreen(Context context);
    void open(const QString& filter) override;

protected:
    void refresh() override;
    void showEvent(QShowEvent* event) override;

private:
    void search();
    void adopt(std::vector<desk::EntryId> ids);
    void present();

    Query* m_query;
    LazyModel<desk::EntryId, desk::JournalEntry>* m_entries;
    FilterField* m_filter;
    Table* m_table;
    Label* m_count;
    QPushButton* m_news;
    QBoxLayout* m_tools;
    QBoxLayout* m_details;
    QString m_searched;
    desk::EntryId m_presented = desk::EntryId::None;
};

} // namespace redrive::ui
