#include "ui/screens/policies/CallTimeline.h"

#include "ui/widgets/Theme.h"

#include <QPainter>

namespace redrive::ui {

namespace {

QString offsetText(Duration at) {
    const double seconds = double(at.count()) / 1000;
    return seconds < 600       ? CallTimeline::tr("%1 s").arg(seconds)
           : seconds < 7200    ? CallTimeline::tr("%1 min").arg(qRound(seconds / 60))
           : seconds < 172'800 ? CallTimeline::tr("%1 h").arg(qRound(seconds / 360) / 10.0)
                               : durationText(at);
}

} // namespace

CallTimeline::CallTimeline(std::vector<client::FaultRule::Call> calls) : m_calls(std::move(calls)) {
    QStringList times;
    for (const auto& call : m_calls)
        times << offsetText(call.at);
    setAccessibleName(tr("Calls at %1").arg(times.join(", ")));
    setFixedHeight(36);
}

void CallTimeline::paintEvent(QPaintEvent* /*event*/) {
    constexpr double Edge = 6;
    constexpr double Middle = 8;
    const Theme& theme = currentTheme();
    const double span = double(std::max<qint64>(m_calls.back().at.count(), 1));
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(textFont(11));
    painter.fillRect(QRectF(Edge, Middle - 1, width() - 2 * Edge, 2), theme.border);
    double freeFrom = 0;
    for (const auto& call : m_calls) {
        const double x = Edge + (width() - 2 * Edge) * double(call.at.count()) / span;
        const bool own = call.kind == "step";
        const QColor colour = call.kind == "recovery" ? theme[desk::Tone::Warning].mark : theme.accent;
        painter.setPen(QPen(colour, 1.5));
        painter.setBrush(own ? theme.surface : colour);
        painter.drawEllipse(QPointF(x, Middle), own ? 3.0 : 4.0, own ? 3.0 : 4.0);

        // The last time is always written, and the others where there is room.
        const QString text = offsetText(call.at);
        const int textWidth = painter.fontMetrics().horizontalAdvance(text);
        const int lastLeft = width() - painter.fontMetrics().horizontalAdvance(offsetText(m_calls.back().at));
        const double left = std::max(0.0, std::min<double>(x - textWidth / 2.0, width() - textWidth));
        if (&call == &m_calls.back() || (left >= freeFrom && left + textWidth + 10 < lastLeft)) {
            painter.setPen(theme.muted);
            painter.drawText(QPointF(left, 30), text);
            freeFrom = left + textWidth + 10;
        }
    }
}

} // namespace redrive::ui
