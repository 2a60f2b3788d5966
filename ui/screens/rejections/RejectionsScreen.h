#pragma once

#include "ui/screens/queue/QueueScreen.h"

namespace redrive::ui {

class Query;

/// The rejected messages, with their repair and their original bytes.
class RejectionsScreen : public QueueScreen {
    Q_OBJECT
public:
    explicit RejectionsScreen(Context context);

protected:
    void refresh() override;
    void updateActions() override;
    void edit() override;

private:
    void repair(desk::CaseRefs refs);
    void showBytes();

    Query* m_query;
    Banner* m_trouble;
    QAction* m_repair;
    QAction* m_bytes;
};

} // namespace redrive::ui
