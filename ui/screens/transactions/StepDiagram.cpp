#include "ui/screens/transactions/StepDiagram.h"

#include "ui/widgets/Labels.h"
#include "ui/widgets/Theme.h"

#include <QPainter>

namespace redrive::ui {

namespace {

constexpr int StepBoxHeight = 44;
constexpr int StepArrowHeight = 12;
constexpr int NestedStepIndent = 18;

std::pair<QString, desk::Tone> standingOf(const desk::StepMark& step) {
    using enum desk::Tone;
    static const QHash<QString, std::pair<QString, desk::Tone>> standings{
        {"done", {StepDiagram::tr("Done"), Good}},
        {"failed", {StepDiagram::tr("Failed"), Bad}},
        {"current", {StepDiagram::tr("Here now"), Info}},
        {"ahead", {StepDiagram::tr("To come"), Neutral}},
        {"unknown", {StepDiagram::tr("Not run by this name"), Warning}},
        {"skipped", {StepDiagram::tr("Skipped"), Neutral}}};
    return standings.value(step.state, {StepDiagram::tr("Run by others"), Neutral});
}

void paintStep(QPainter& painter, const QRect& box, const desk::StepMark& step) {
    const Theme& theme = currentTheme();
    const auto [word, tone] = standingOf(step);
    const bool marked = tone == desk::Tone::Bad || tone == desk::Tone::Info;
    painter.setPen(QPen(marked ? theme[tone].mark : theme.border, marked ? 1.5 : 1,
                        step.state == "other" ? Qt::DashLine : Qt::SolidLine));
    painter.setBrush(Qt::NoBrush);
    painter.drawRoundedRect(QRectF(box).adjusted(0.75, 0.75, -0.75, -0.75), 6, 6);

    const QSize pill = pillSize(word);
    paintPill(painter, QRect({box.right() - pill.width() - 8, box.top()}, QSize(pill.width(), box.height())), word,
              theme[tone].text, theme[tone].fill);
    const auto write = [&](const QString& text, const QFont& font, const QColor& colour, int top) {
        const QRect room(box.left() + 10, box.top() + top, box.width() - pill.width() - 26, 18);
        painter.setFont(font);
        painter.setPen(colour);
        painter.drawText(room, Qt::AlignVCenter, QFontMetrics(font).elidedText(text, Qt::ElideMiddle, room.width()));
    };
    write(step.name, textFont(13, QFont::DemiBold), tone == desk::Tone::Neutral ? theme.muted : theme.text, 4);
    write(step.summary, textFont(11), theme.muted, 21);
}

} // namespace

StepDiagram::StepDiagram() {
    setObjectName("steps");
    setAccessibleName(tr("Steps"));
}

void StepDiagram::setSteps(std::vector<desk::StepMark> steps) {
    m_steps = std::move(steps);
    QStringList spoken;
    for (const desk::StepMark& step : m_steps)
        spoken << step.name + ": " + standingOf(step).first;
    setAccessibleDescription(spoken.join('\n'));
    setFixedHeight(std::max(0, int(m_steps.size()) * (StepBoxHeight + StepArrowHeight) - StepArrowHeight));
    update();
}

void StepDiagram::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    for (int top = 0; const desk::StepMark& step : m_steps) {
        if (top > 0) {
            const QPointF tip(NestedStepIndent + 14.5, top - 1);
            painter.setPen(QPen(currentTheme().muted, 1));
            painter.drawLine(tip - QPointF(0, StepArrowHeight - 2), tip);
            painter.drawPolyline(QPolygonF({tip + QPointF(-3, -3), tip, tip + QPointF(3, -3)}));
        }
        const int left = step.nested ? NestedStepIndent : 0;
        paintStep(painter, {left, top, width() - left, StepBoxHeight}, step);
        top += StepBoxHeight + StepArrowHeight;
    }
}

} // namespace redrive::ui
