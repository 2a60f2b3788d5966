#pragma once

#include "core/desk/statistics/Chart.h"
#include "ui/screens/Screen.h"

#include <QFrame>

class QMenu;
class QPushButton;

namespace redrive::ui {

class ChartView;
class Label;
class Query;

/// A chart on a card, with its title, its basis and its clock. Its bars lead to their cases.
class ChartCard : public QFrame {
    Q_OBJECT
public:
    using Source = std::function<Result<desk::Chart>(desk::Desk&)>;

    /// `name` is that of the view, and ends up in the name of a saved image.
    ChartCard(Context context, const QString& name);

    /// `source` runs on another thread.
    void setSource(Source source);
    void refresh();

    /// Opens from the title, and holds "Save as an image…".
    [[nodiscard]] QMenu& menu() const { return *m_menu; }
    [[nodiscard]] ChartView& view() const { return *m_view; }

private:
    void present(Result<desk::Chart> chart);
    void saveImage();

    Context m_context;
    Source m_source;
    Query* m_query;
    QPushButton* m_title;
    QMenu* m_menu;
    QAction* m_save;
    Label* m_basis;
    Label* m_clock;
    ChartView* m_view;
};

} // namespace redrive::ui
