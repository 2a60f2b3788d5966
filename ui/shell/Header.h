#pragma once

#include "ui/screens/Screen.h"

#include <QFrame>

namespace redrive::ui {

class Label;
class Pill;
class ProgressBar;

/// The screen's title, the business date, and how fresh the data is.
class Header : public QFrame {
    Q_OBJECT
public:
    explicit Header(Context context);
    void setTitle(const QString& title);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void present();
    void presentSync();

    Context m_context;
    Label* m_title;
    Pill* m_older;
    Pill* m_date;
    Pill* m_zone;
    Pill* m_offline;
    ProgressBar* m_progress;
    Label* m_age;
};

} // namespace redrive::ui
