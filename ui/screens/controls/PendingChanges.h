#pragma once

#include "ui/screens/Screen.h"
#include "ui/widgets/Labels.h"

namespace redrive::ui {

class Query;

/// Says so while changes to a control wait for a checker.
class PendingChanges : public Banner {
    Q_OBJECT
public:
    /// `cause` is that of such changes in Approvals.
    PendingChanges(Context context, const QString& cause);
    void refresh();

private:
    Context m_context;
    QString m_filter;
    Query* m_query;
};

} // namespace redrive::ui
