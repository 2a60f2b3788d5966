#pragma once

#include "core/client/Connection.h"

#include <QWidget>

class QBoxLayout;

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
    void listSaved(const std::vector<client::Connection>& saved);
    /// With no `total` there is no bar.
    void showProgress(const QString& text, qint64 done = 0, qint64 total = 0);

signals:
    void sampleChosen();
    void embeddedChosen();
    void serverChosen();
    void savedChosen(const redrive::client::Connection& connection);
    void editChosen(const redrive::client::Connection& connection);

private:
    Banner* m_problem;
    QWidget* m_choices;
    QBoxLayout* m_saved;
    QWidget* m_savedArea;
    QWidget* m_waiting;
    Label* m_doing;
    ProgressBar* m_progress;
};

} // namespace redrive::ui
