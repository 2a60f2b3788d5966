#pragma once

#include "core/client/Flows.h"

#include <QWidget>

namespace redrive::ui {

/// When the calls of a fault that keeps coming back are made: a dot for each, on a line of time.
class CallTimeline : public QWidget {
    Q_OBJECT
public:
    explicit CallTimeline(std::vector<client::FaultRule::Call> calls);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::vector<client::FaultRule::Call> m_calls;
};

} // namespace redrive::ui
