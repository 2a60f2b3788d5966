#pragma once

#include "ui/models/CaseModel.h"
#include "ui/models/CaseSearch.h"
#include "ui/models/ListModel.h"

#include <QWidget>

class QBoxLayout;
class QComboBox;
class QPushButton;

namespace redrive::ui {

class FilterField;
class Label;
class Query;
class Table;

/// A queue's filter, its groups and its cases. Only the user's own requests change which rows are on show; a refresh
/// updates them where they stand, and offers what is new.
class CaseList : public QWidget {
    Q_OBJECT
public:
    CaseList(Session& session, desk::Queue queue, Columns<desk::CaseRow> columns);

    /// Lists exactly this filter's cases.
    void setFilter(const QString& filter);
    /// The filter of the cases on show, the chosen group's term included.
    [[nodiscard]] QString shownFilter() const { return narrowed(m_search.filter, m_search.groupTerm); }
    [[nodiscard]] desk::Order order() const { return m_search.order; }
    void refresh();
    /// Lists the cases anew: new ones come in, and closed ones go.
    void showNew();
    /// Moves to the next or the previous group. Before the first stands "all".
    void stepGroup(int step);

    [[nodiscard]] CaseModel& cases() const { return *m_cases; }
    [[nodiscard]] Table& table() const { return *m_table; }
    [[nodiscard]] FilterField& filterField() const { return *m_filter; }
    [[nodiscard]] desk::CaseRef cursorRef() const;
    /// The cause whose cases are on show, if they are of one.
    [[nodiscard]] const desk::Group* cause() const;
    /// Why the cases on show cannot be acted on; empty when they can.
    [[nodiscard]] QString whyNotAct() const;
    /// The same for sending them to the server.
    [[nodiscard]] QString whyNotSend() const;
    void toggleTick(int row);
    void clearTicks();

    /// Beside the filter.
    void addTool(QWidget* widget);
    /// At the right of the bar above the cases.
    void addToBar(QWidget* widget);

signals:
    /// The cases on show, their ticks or the chosen group changed.
    void changed();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void connectTables();
    void search(bool keepGroups = false);
    void showGroup(const QString& term);
    void sortBy(int column);
    /// True of an empty list, and of one made from old data until the user starts to work.
    [[nodiscard]] bool followsIndex() const;
    void adopt(CasesFound found, bool keepGroups);
    void absorb(CasesFound found);
    void showGroups(std::vector<desk::Group> groups, bool inPlace);
    void fitGroups();
    void describe();
    void describeEmptiness();

    Session& m_session;
    CaseSearch m_search;
    Query* m_query;
    ListModel<desk::Group>* m_groups;
    CaseModel* m_cases;
    FilterField* m_filter;
    QComboBox* m_grouping;
    Table* m_groupTable;
    Table* m_table;
    Label* m_count;
    QPushButton* m_news;
    QPushButton* m_all;
    Label* m_scope;
    QBoxLayout* m_tools;
    QBoxLayout* m_bar;
    QString m_error;
    int m_added = 0;
    int m_gone = 0;
    int m_tickAnchor = 0;
    bool m_searching = false;
    /// Whether the list was made from a recent sync.
    bool m_settled = false;
};

} // namespace redrive::ui
