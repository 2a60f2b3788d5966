#pragma once

#include "core/desk/team/Views.h"
#include "ui/screens/Screen.h"

#include <QMenu>

namespace redrive::ui {

class CaseScreen;
class Query;

/// A queue's ready-made and saved filters.
class ViewsMenu : public QMenu {
    Q_OBJECT
public:
    ViewsMenu(CaseScreen& screen, Context context);

private:
    void read();
    void fill(const std::vector<desk::SavedView>& views);
    void askForName();

    CaseScreen& m_screen;
    Context m_context;
    Query* m_query;
    QMenu* m_remove;
    std::optional<std::vector<desk::SavedView>> m_views;
    QAction* m_new = nullptr;
};

} // namespace redrive::ui
