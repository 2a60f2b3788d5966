#pragma once

#include "ui/screens/queue/CaseScreen.h"

namespace redrive::ui {

/// A queue of failures: retry, edit, dismiss and restore.
class QueueScreen : public CaseScreen {
    Q_OBJECT
public:
    QueueScreen(Context context, desk::Queue queue);

protected:
    void updateActions() override;
    /// The case under the cursor.
    virtual void edit();

private:
    /// Restore where the list is of dismissed cases, else Dismiss.
    [[nodiscard]] desk::Action chosenDismissal() const;
    [[nodiscard]] desk::Action cursorDismissal() const;
    /// The chosen cause's codes that the recoverable list lacks.
    [[nodiscard]] QStringList unlistedCodes() const;

    QAction* m_retry;
    QAction* m_dismiss;
    QAction* m_retryOne;
    QAction* m_edit;
    QAction* m_dismissOne;
    QAction* m_makeRecoverable;
};

} // namespace redrive::ui
