#include "ui/widgets/ChartView.h"

#include "ui/widgets/Theme.h"

#include <QBarSet>
#include <QChart>
#include <QKeyEvent>
#include <QLineSeries>
#include <QStackedBarSeries>
#include <QValueAxis>

namespace redrive::ui {

namespace {

QList<QAbstractSeries*> stackedBars(const desk::Chart& chart, const ChartFrame& frame) {
    auto* bars = new QStackedBarSeries;
    bars->setBarWidth(chart.categories.empty() ? 0.78 : 0.6);
    for (int series = 0; series < std::ssize(chart.series); ++series) {
        auto* set = new QBarSet({});
        set->append(QList<qreal>(chart.series[series].cases.begin(), chart.series[series].cases.end()));
        set->setBrush(frame.colour(series));
        set->setPen(QPen(Qt::transparent, 0));
        bars->append(set);
    }
    return {bars};
}

/// The line breaks where a rate has nothing to divide by.
QList<QAbstractSeries*> brokenLine(const desk::Chart& chart, const ChartFrame& frame) {
    QList<QAbstractSeries*> pieces;
    QLineSeries* piece = nullptr;
    for (int slot = 0; slot < chart.slotCount(); ++slot) {
        const std::optional<double> percent = frame.percent(slot);
        if (!percent) {
            piece = nullptr;
            continue;
        }
        if (!piece) {
            pieces << (piece = new QLineSeries);
            piece->setPen(QPen(frame.colour(0), 1.75, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        }
        piece->append(slot, *percent);
    }
    return pieces;
}

} // namespace

ChartView::ChartView() : m_placeholder(tr("Reading…")), m_plot(new QChart) {
    setScene(new QGraphicsScene(this));
    scene()->addItem(m_plot);
    m_plot->setBackgroundVisible(false);
    m_plot->legend()->hide();
    for (const Qt::Alignment side : {Qt::AlignBottom, Qt::AlignLeft}) {
        auto* axis = new QValueAxis;
        axis->hide();
        m_plot->addAxis(axis, side);
    }
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setViewportUpdateMode(FullViewportUpdate);
    setRenderHint(QPainter::Antialiasing);
    setInteractive(false);
    setMouseTracking(true);
    setMinimumSize(240, 130);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
}

ChartFrame ChartView::frame() const {
    return {m_chart, viewport()->size()};
}

QRectF ChartView::barRect(int slot, int series) const {
    return frame().barRect(slot, series);
}

void ChartView::setChart(desk::Chart chart) {
    const bool looksTheSame = chart.series == m_chart.series && chart.shares == m_chart.shares;
    m_chart = std::move(chart);
    m_placeholder =
        m_chart.isEmpty() ? tr("Nothing to count in the last %1").arg(m_chart.buckets.range().spanText()) : QString();
    setAccessibleName(m_chart.title);
    if (m_spot &&
        (m_spot->slot >= m_chart.slotCount() || m_spot->series >= std::ssize(m_chart.series) || m_chart.isEmpty()))
        m_spot.reset();
    if (!looksTheSame)
        plot();
    viewport()->update();
}

void ChartView::setPlaceholder(const QString& text) {
    setChart({});
    m_placeholder = text;
}

void ChartView::plot() {
    m_plot->removeAllSeries();
    if (m_chart.isEmpty())
        return;
    const ChartFrame layout = frame();
    for (QAbstractSeries* series :
         m_chart.shares.empty() ? stackedBars(m_chart, layout) : brokenLine(m_chart, layout)) {
        m_plot->addSeries(series);
        for (QAbstractAxis* axis : m_plot->axes())
            series->attachAxis(axis);
    }
    m_plot->axes(Qt::Horizontal).first()->setRange(-0.5, m_chart.slotCount() - 0.5);
    m_plot->axes(Qt::Vertical).first()->setRange(0, layout.top());
    place();
}

void ChartView::place() {
    setSceneRect(viewport()->rect());
    m_plot->setGeometry(viewport()->rect());
    m_plot->setPlotArea(frame().plotArea());
}

void ChartView::resizeEvent(QResizeEvent* event) {
    QGraphicsView::resizeEvent(event);
    place();
}

void ChartView::changeEvent(QEvent* event) {
    QGraphicsView::changeEvent(event);
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::StyleChange)
        plot();
}

void ChartView::drawBackground(QPainter* painter, const QRectF& exposed) {
    const Theme& theme = currentTheme();
    painter->fillRect(exposed, theme.surface);
    if (!m_placeholder.isEmpty()) {
        painter->setPen(theme.muted);
        painter->setFont(textFont());
        return painter->drawText(viewport()->rect(), Qt::AlignCenter | Qt::TextWordWrap, m_placeholder);
    }
    const ChartFrame layout = frame();
    if (m_spot)
        painter->fillRect(layout.slotRect(m_spot->slot), theme.selection);
    layout.paintAxes(*painter);
    layout.paintLegend(*painter);
    layout.paintMarkers(*painter);
}

void ChartView::drawForeground(QPainter* painter, const QRectF& /*exposed*/) {
    const ChartFrame layout = frame();
    // QtCharts would cut the points that lie on the edge of the plot.
    for (int slot = 0; slot < std::ssize(m_chart.shares); ++slot) {
        if (const std::optional<double> percent = layout.percent(slot)) {
            const QRectF room = layout.slotRect(slot);
            painter->setPen(Qt::NoPen);
            painter->setBrush(layout.colour(0));
            painter->drawEllipse(QPointF(room.center().x(), room.bottom() - room.height() * *percent / layout.top()), 2,
                                 2);
        }
    }
    if (m_spot)
        layout.paintValues(*painter, *m_spot);
}

QImage ChartView::image() const {
    constexpr int Margin = 24;
    constexpr int Heading = 48;
    ChartView copy;
    copy.resize(960, 400);
    copy.setChart(m_chart);
    QImage image((copy.size() + QSize(2 * Margin, 2 * Margin + Heading)) * 2, QImage::Format_RGB32);
    image.setDevicePixelRatio(2);
    image.fill(currentTheme().surface);
    copy.setAttribute(Qt::WA_DontShowOnScreen);
    copy.show();
    QPainter painter(&image);
    painter.setPen(currentTheme().text);
    painter.setFont(textFont(15, QFont::DemiBold));
    painter.drawText(Margin, Margin + 12, m_chart.title);
    painter.setPen(currentTheme().muted);
    painter.setFont(textFont(12));
    painter.drawText(
        Margin, Margin + 32,
        tr("%1 · %2, up to %3").arg(m_chart.basis, m_chart.clock(), m_chart.buckets.title(m_chart.buckets.size() - 1)));
    copy.QWidget::render(&painter, {Margin, Margin + Heading});
    return image;
}

void ChartView::pointAt(std::optional<ChartSpot> spot) {
    if (std::exchange(m_spot, spot) == spot)
        return;
    viewport()->setCursor(spot && m_chart.total(spot->slot) > 0 ? Qt::PointingHandCursor : Qt::ArrowCursor);
    setAccessibleDescription(spot ? frame().describe(spot->slot).join(". ") : QString());
    viewport()->update();
}

void ChartView::choose() {
    if (m_spot && m_chart.total(m_spot->slot) > 0)
        emit chosen(m_chart.queue, m_chart.filter(m_spot->slot, m_spot->series));
}

void ChartView::mouseMoveEvent(QMouseEvent* event) {
    pointAt(frame().spotAt(event->position()));
}

void ChartView::mouseReleaseEvent(QMouseEvent* event) {
    mouseMoveEvent(event);
    if (event->button() == Qt::LeftButton)
        choose();
}

void ChartView::leaveEvent(QEvent* /*event*/) {
    pointAt({});
}

void ChartView::stepSlot(int from, int step) {
    for (int slot = from + step; slot >= 0 && slot < m_chart.slotCount(); slot += step) {
        if (m_chart.total(slot) > 0)
            return pointAt(ChartSpot{slot});
    }
}

void ChartView::stepSeries(int step) {
    if (!m_spot)
        return;
    const int count = int(m_chart.series.size());
    int series = m_spot->series.value_or(step > 0 ? -1 : count) + step;
    while (series >= 0 && series < count && m_chart.series[series].cases[m_spot->slot] == 0)
        series += step;
    pointAt(ChartSpot{m_spot->slot, count > 1 && series >= 0 && series < count ? std::optional(series) : std::nullopt});
}

void ChartView::keyPressEvent(QKeyEvent* event) {
    switch (event->key()) {
    case Qt::Key_Left:
        return stepSlot(m_spot ? m_spot->slot : m_chart.slotCount(), -1);
    case Qt::Key_Right:
        return stepSlot(m_spot ? m_spot->slot : -1, 1);
    case Qt::Key_Home:
        return stepSlot(-1, 1);
    case Qt::Key_End:
        return stepSlot(m_chart.slotCount(), -1);
    case Qt::Key_Up:
    case Qt::Key_Down:
        return stepSeries(event->key() == Qt::Key_Up ? 1 : -1);
    case Qt::Key_Return:
    case Qt::Key_Enter:
    case Qt::Key_Space:
        return choose();
    case Qt::Key_Escape:
        return pointAt({});
    default:
        event->ignore();
    }
}

void ChartView::focusInEvent(QFocusEvent* event) {
    if (event->reason() == Qt::TabFocusReason || event->reason() == Qt::BacktabFocusReason ||
        event->reason() == Qt::ShortcutFocusReason)
        stepSlot(m_chart.slotCount(), -1);
}

void ChartView::focusOutEvent(QFocusEvent* /*event*/) {
    pointAt({});
}

} // namespace redrive::ui
