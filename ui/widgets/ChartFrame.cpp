#include "ui/widgets/ChartFrame.h"

#include "core/domain/Text.h"
#include "ui/widgets/Theme.h"

#include <QPainter>

#include <cmath>

namespace redrive::ui {

namespace {

constexpr int ChartLine = 18;
constexpr int SwatchRoom = 14;

/// The 1, 2 or 5 times a power of ten that reaches `largest` in at most four ticks.
double roundTick(double largest) {
    const double power = std::pow(10, std::floor(std::log10(largest / 4)));
    for (const double factor : {1, 2, 5}) {
        if (4 * factor * power >= largest)
            return factor * power;
    }
    return 10 * power;
}

void paintSwatch(QPainter& painter, const QRectF& line, const QColor& colour) {
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawRoundedRect(QRectF(line.left(), line.center().y() - 4.5, 9, 9), 2, 2);
}

void paintWords(QPainter& painter, const QRectF& room, const QString& text, const QColor& ink,
                Qt::Alignment side = Qt::AlignLeft) {
    painter.setPen(ink);
    painter.drawText(room, int(side | Qt::AlignVCenter) | Qt::TextSingleLine,
                     painter.fontMetrics().elidedText(text, Qt::ElideRight, qCeil(room.width())));
}

} // namespace

ChartFrame::ChartFrame(const desk::Chart& chart, QSize size) : m_chart(chart), m_size(size) {
    double largest = chart.shares.empty() ? 4 : 0;
    for (int slot = 0; slot < chart.slotCount(); ++slot)
        largest = std::max(largest, chart.shares.empty() ? chart.total(slot) : percent(slot).value_or(0));
    largest = largest > 0 ? largest : 100;
    m_tick = largest > 80 && !chart.shares.empty() ? 25 : roundTick(largest);
    m_ticks = qCeil(largest / m_tick);

    const QFontMetrics metrics(textFont(12));
    QPointF next(0, 0);
    for (size_t series = 0; chart.series.size() > 1 && series < chart.series.size(); ++series) {
        const int width = SwatchRoom + std::min(220, metrics.horizontalAdvance(chart.series[series].name) + 2);
        if (next.x() > 0 && next.x() + width > size.width())
            next = {0, next.y() + ChartLine};
        next.rx() += m_legend.emplace_back(next, QSizeF(width, ChartLine)).width() + 12;
    }
    const double above = (m_legend.empty() ? 0 : m_legend.back().bottom()) + ChartLine;
    const int beside =
        std::max(metrics.horizontalAdvance(tickText(m_ticks)), metrics.horizontalAdvance(tickText(m_ticks - 1))) + 8;
    m_plot = QRectF(QPointF(beside, above), QPointF(size.width() - 2, size.height() - ChartLine - 4));
}

std::optional<double> ChartFrame::percent(int slot) const {
    const desk::Share share = m_chart.shares[slot];
    return share.whole == 0 ? std::nullopt : std::optional(100.0 * double(share.part) / double(share.whole));
}

QString ChartFrame::tickText(int tick) const {
    return m_chart.shares.empty() ? countText(qRound64(tick * m_tick)) : QString::number(tick * m_tick) + '%';
}

QColor ChartFrame::colour(int series) const {
    const std::optional<desk::Tone> tone = m_chart.series[series].tone;
    const Theme& theme = currentTheme();
    return tone ? theme[*tone].mark : theme.series[size_t(series) % theme.series.size()];
}

QRectF ChartFrame::slotRect(int slot) const {
    const double width = m_plot.width() / m_chart.slotCount();
    return {m_plot.left() + slot * width, m_plot.top(), width, m_plot.height()};
}

QRectF ChartFrame::barRect(int slot, int series) const {
    int below = 0;
    for (int lower = 0; lower < series; ++lower)
        below += m_chart.series[lower].cases[slot];
    QRectF bar = slotRect(slot);
    bar.setBottom(m_plot.bottom() - heightOf(below));
    bar.setTop(bar.bottom() - heightOf(m_chart.series[series].cases[slot]));
    return bar;
}

std::optional<ChartSpot> ChartFrame::spotAt(QPointF point) const {
    if (m_chart.isEmpty() || !m_plot.adjusted(0, -ChartLine, 0, ChartLine).contains(point))
        return std::nullopt;
    ChartSpot spot{std::min(int((point.x() - m_plot.left()) / slotRect(0).width()), m_chart.slotCount() - 1)};
    for (int series = 0; m_chart.series.size() > 1 && series < std::ssize(m_chart.series); ++series) {
        if (barRect(spot.slot, series).contains(point))
            spot.series = series;
    }
    return spot;
}

QStringList ChartFrame::describe(int slot) const {
    QStringList lines{m_chart.slotTitle(slot)};
    for (const desk::Series& series : m_chart.series)
        lines << series.name + ": " + countText(series.cases[slot]);
    if (!m_chart.shares.empty())
        lines << m_chart.shareText(slot);
    QStringList changes;
    for (const desk::ServerChange& change : m_chart.markers) {
        if (m_chart.buckets.find(change.at) == slot)
            changes << change.title;
    }
    constexpr int MostChanges = 2;
    lines += changes.mid(0, MostChanges);
    if (changes.size() > MostChanges)
        lines.last() += Text::tr(", and %1 more").arg(countText(changes.size() - MostChanges));
    return lines;
}

void ChartFrame::paintAxes(QPainter& painter) const {
    const Theme& theme = currentTheme();
    painter.setFont(textFont(11));
    for (int tick = 0; tick <= m_ticks; ++tick) {
        const double y = std::round(m_plot.bottom() - heightOf(tick * m_tick));
        painter.fillRect(QRectF(m_plot.left(), y, m_plot.width(), 1), tick == 0 ? theme.border : theme.line);
        paintWords(painter, {0, y - ChartLine / 2.0, m_plot.left() - 6, ChartLine}, tickText(tick), theme.muted,
                   Qt::AlignRight);
    }
    const double y = m_plot.bottom() + 4;
    if (!m_chart.categories.empty()) {
        for (int slot = 0; slot < m_chart.slotCount(); ++slot)
            paintWords(painter, {slotRect(slot).left() - 4, y, slotRect(slot).width() + 8, ChartLine},
                       m_chart.label(slot), theme.muted, Qt::AlignHCenter);
        return;
    }
    constexpr double LabelRoom = 52;
    for (const int slot : m_chart.buckets.roundOnes(int(m_plot.width() / LabelRoom))) {
        const double x = std::round(slotRect(slot).left());
        painter.fillRect(QRectF(x, m_plot.bottom(), 1, 5), theme.border);
        const double half = painter.fontMetrics().horizontalAdvance(m_chart.label(slot)) / 2.0 + 1;
        paintWords(painter, {std::min(x - half, m_size.width() - 2 * half), y, 2 * half, ChartLine},
                   m_chart.label(slot), theme.muted);
    }
}

void ChartFrame::paintLegend(QPainter& painter) const {
    painter.setFont(textFont(12));
    for (int series = 0; series < std::ssize(m_legend); ++series) {
        paintSwatch(painter, m_legend[series], colour(series));
        paintWords(painter, m_legend[series].adjusted(SwatchRoom, 0, 0, 0), m_chart.series[series].name,
                   currentTheme().muted);
    }
}

void ChartFrame::paintMarkers(QPainter& painter) const {
    const desk::Buckets& buckets = m_chart.buckets;
    const QColor ink = currentTheme().link;
    painter.setFont(textFont(11));
    // Among many, lines would hide the bars; a notch above the slot remains, and its values name the change.
    const bool crowded = double(m_chart.markers.size()) * 60 > m_plot.width();
    // The newest marker is named first, and older ones where there is room.
    double freeUpTo = m_plot.right();
    for (auto change = m_chart.markers.rbegin(); change != m_chart.markers.rend(); ++change) {
        const int slot = buckets.find(change->at).value_or(0);
        const double part = std::chrono::duration<double>(change->at - buckets.edge(slot)) /
                            (buckets.edge(slot + 1) - buckets.edge(slot));
        const double x = std::round(slotRect(slot).left() + part * slotRect(slot).width()) + 0.5;
        const double y = m_plot.top() - ChartLine / 2.0;
        painter.setPen(QPen(ink, 1, crowded ? Qt::SolidLine : Qt::DashLine));
        painter.drawLine(QPointF(x, y - 3), QPointF(x, crowded ? y + 1 : m_plot.bottom()));
        const int width = painter.fontMetrics().horizontalAdvance(change->title) + 2;
        if (!crowded && x + width + 14 < freeUpTo)
            paintWords(painter, {x + 6, y - ChartLine / 2.0, double(width), ChartLine}, change->title, ink);
        else if (m_chart.markers.size() == 1)
            paintWords(painter, {x - 6 - width, y - ChartLine / 2.0, double(width), ChartLine}, change->title, ink);
        freeUpTo = x;
    }
}

void ChartFrame::paintValues(QPainter& painter, ChartSpot spot) const {
    const Theme& theme = currentTheme();
    const QStringList lines = describe(spot.slot);
    const QFontMetrics metrics(textFont(12, QFont::DemiBold));
    int widest = 0;
    for (const QString& line : lines)
        widest = std::max(widest, metrics.horizontalAdvance(line));
    const QRectF slot = slotRect(spot.slot);
    QRectF box(0, 1.5, std::min({widest + SwatchRoom + 22, 380, m_size.width() - 2}),
               double(lines.size()) * ChartLine + 12);
    const bool toTheLeft = slot.center().x() > m_size.width() / 2.0;
    box.moveLeft(std::round(std::clamp(toTheLeft ? slot.left() - box.width() - 6 : slot.right() + 6, 0.0,
                                       m_size.width() - box.width() - 1)) +
                 0.5);

    painter.setPen(QPen(theme.text, 1.5));
    painter.setBrush(Qt::NoBrush);
    if (spot.series)
        painter.drawRect(barRect(spot.slot, *spot.series));
    painter.setPen(theme.control);
    painter.setBrush(theme.surface);
    painter.drawRoundedRect(box, 6, 6);
    for (int number = 0; number < lines.size(); ++number) {
        QRectF line(box.left() + 10, box.top() + 6 + number * ChartLine, box.width() - 20, ChartLine);
        if (number > 0 && number <= std::ssize(m_legend)) {
            paintSwatch(painter, line, colour(number - 1));
            line.adjust(SwatchRoom, 0, 0, 0);
        }
        painter.setFont(textFont(12, number == 0 || spot.series == number - 1 ? QFont::DemiBold : QFont::Normal));
        // The figure is at the end of the line, so a long cause is cut in the middle.
        paintWords(painter, line, painter.fontMetrics().elidedText(lines[number], Qt::ElideMiddle, int(line.width())),
                   theme.text);
    }
}

} // namespace redrive::ui
