#pragma once

#include "core/desk/replies/Health.h"

#include <QFrame>

class QBoxLayout;
class QPushButton;

namespace redrive::ui {

class Label;
class Pill;
class Session;

/// What the engine finds of Kafka and of its flows' targets: one line while all is well, and what is wrong when it
/// is not. Hidden where there is nothing to check.
class HealthPanel : public QFrame {
    Q_OBJECT
public:
    explicit HealthPanel(Session& session);

    void checkNow() { read(desk::HealthAge::Fresh); }

protected:
    void timerEvent(QTimerEvent* event) override;

private:
    void read(desk::HealthAge age);
    void present();

    Session& m_session;
    desk::Health m_health;
    bool m_reading = false;
    bool m_showAll = false;
    Pill* m_state;
    Label* m_summary;
    QPushButton* m_toggle;
    QPushButton* m_check;
    QBoxLayout* m_lines;
};

} // namespace redrive::ui
