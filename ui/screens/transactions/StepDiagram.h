#pragma once

#include "core/desk/Detail.h"

#include <QWidget>

namespace redrive::ui {

/// A transaction's steps from top to bottom, each in a box that says in words and colour how it stands.
class StepDiagram : public QWidget {
    Q_OBJECT
public:
    StepDiagram();
    void setSteps(std::vector<desk::StepMark> steps);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::vector<desk::StepMark> m_steps;
};

} // namespace redrive::ui
