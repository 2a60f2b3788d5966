#pragma once

#include "core/desk/Runs.h"
#include "ui/screens/Screen.h"

class QPushButton;

namespace redrive::ui {

class Label;
class ProgressBar;

/// One run's progress, with Pause or Resume, and Cancel.
class RunBar : public QWidget {
    Q_OBJECT
public:
    explicit RunBar(Context context);
    void setRun(const desk::Run& run);

private:
    desk::Run m_run;
    QPushButton* m_title;
    ProgressBar* m_progress;
    Label* m_counts;
    Label* m_stopReason;
    QPushButton* m_pause;
    QPushButton* m_resume;
    QPushButton* m_cancel;
};

} // namespace redrive::ui
