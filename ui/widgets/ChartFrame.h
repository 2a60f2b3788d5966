#pragma once

#include "core/desk/statistics/Chart.h"

#include <QColor>
#include <QRectF>

class QPainter;

namespace redrive::ui {

/// One bar of a slot, or all of them.
struct ChartSpot {
    int slot = 0;
    std::optional<int> series;
    bool operator==(const ChartSpot&) const = default;
};

/// Where the parts of a chart lie in a view, and the words around its bars.
class ChartFrame {
public:
    ChartFrame(const desk::Chart& chart, QSize size);

    [[nodiscard]] const QRectF& plotArea() const { return m_plot; }
    /// The value at the top of the plot: cases, or per cent.
    [[nodiscard]] double top() const { return m_tick * m_ticks; }
    /// The height of a rate's point; nothing where it has no denominator.
    [[nodiscard]] std::optional<double> percent(int slot) const;
    [[nodiscard]] QColor colour(int series) const;
    [[nodiscard]] QRectF slotRect(int slot) const;
    [[nodiscard]] QRectF barRect(int slot, int series) const;
    [[nodiscard]] std::optional<ChartSpot> spotAt(QPointF point) const;
    /// The slot's title, then a line for each value and each marker.
    [[nodiscard]] QStringList describe(int slot) const;

    void paintAxes(QPainter& painter) const;
    void paintLegend(QPainter& painter) const;
    void paintMarkers(QPainter& painter) const;
    void paintValues(QPainter& painter, ChartSpot spot) const;

private:
    [[nodiscard]] double heightOf(double value) const { return m_plot.height() * value / top(); }
    [[nodiscard]] QString tickText(int tick) const;

    const desk::Chart& m_chart;
    QSize m_size;
    double m_tick = 1;
    int m_ticks = 1;
    QRectF m_plot;
    std::vector<QRectF> m_legend;
};

} // namespace redrive::ui
