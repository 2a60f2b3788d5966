#pragma once

#include <QWidget>

namespace redrive::ui {

class Banner;
class Label;
class ProgressBar;

/// The window before a server is open: the choice of one, and the wait for it.
class Welcome : public QWidget {
    Q_OBJECT
public:
    Welcome();
    /// `problem` says why the last choice could not be opened.
    void offerChoices(const QString& problem = {});
    /// With no `total` there is no bar.
    void showProgress(const QString& text, qint64 done = 0, qint64 total = 0);

signals:
    void sampleChosen();
    void embeddedChosen();
    void serverChosen();

private:
    Banner* m_problem;
    QWidget* m_choices;
    QWidget* m_waiting;
    Label* m_doing;
    ProgressBar* m_progress;
};

} // namespace redrive::ui
