#pragma once

#include "ui/widgets/ChartFrame.h"

#include <QGraphicsView>

class QChart;

namespace redrive::ui {

/// Draws any desk::Chart: stacked bars or a rate's line, with its legend and markers. Pointing at a slot, or moving to
/// it with the arrow keys, shows its values; a click or Return chooses a bar.
class ChartView : public QGraphicsView {
    Q_OBJECT
public:
    ChartView();

    void setChart(desk::Chart chart);
    /// Shown instead of a chart, while it is being read or when that failed.
    void setPlaceholder(const QString& text);
    [[nodiscard]] const desk::Chart& chart() const { return m_chart; }
    /// In the viewport.
    [[nodiscard]] QRectF barRect(int slot, int series) const;
    /// The chart alone, with its title, basis and clock, at twice the screen's resolution.
    [[nodiscard]] QImage image() const;

signals:
    /// `filter` yields the cases of the bar.
    void chosen(redrive::desk::Queue queue, const QString& filter);

protected:
    void drawBackground(QPainter* painter, const QRectF& exposed) override;
    void drawForeground(QPainter* painter, const QRectF& exposed) override;
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;

private:
    void plot();
    void place();
    [[nodiscard]] ChartFrame frame() const;
    void pointAt(std::optional<ChartSpot> spot);
    void stepSlot(int from, int step);
    void stepSeries(int step);
    void choose();

    desk::Chart m_chart;
    QString m_placeholder;
    QChart* m_plot;
    std::optional<ChartSpot> m_spot;
};

} // namespace redrive::ui
