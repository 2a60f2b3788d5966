#include "ui/widgets/CellDelegate.h"

#include "ui/models/TableModel.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Theme.h"

#include <QPainter>
#include <QTableView>

#include <cmath>

namespace redrive::ui {

namespace {

constexpr int CellPadding = 9;

void paintTick(QPainter& painter, const QRect& room, bool ticked, const Theme& theme) {
    const QRectF box(room.left() + 10.5, room.center().y() - 6.5, 14, 14);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(ticked ? theme.accent : theme.control);
    painter.setBrush(ticked ? theme.accent : theme.surface);
    painter.drawRoundedRect(box, 3.5, 3.5);
    if (!ticked)
        return;
    painter.setPen(QPen(theme.onAccent, 1.8, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.drawPolyline(QPolygonF({{3.5, 7.3}, {6, 9.8}, {10.5, 4.5}}).translated(box.topLeft()));
}

void paintBars(QPainter& painter, const QRect& room, const std::vector<int>& bars, const Theme& theme) {
    constexpr int Tallest = 20;
    const int most = std::max(1, std::ranges::max(bars));
    const int step = std::max(2, room.width() / int(bars.size()));
    int left = room.left();
    for (const int count : bars) {
        const int height = count == 0 ? 1 : std::max(2, int(std::lround(double(Tallest) * count / most)));
        painter.fillRect(left, room.center().y() + Tallest / 2 - height, step - 1, height,
                         count == 0 ? theme.border : theme[desk::Tone::Neutral].mark);
        left += step;
    }
}

void paintWords(QPainter& painter, const QRect& room, Qt::Alignment alignment, const QString& text, bool isCode) {
    // Codes differ at their ends. No cell is wide enough for more than a few hundred characters.
    const QString shown =
        isCode ? painter.fontMetrics().elidedText(text.right(400), Qt::ElideLeft, room.width())
               : painter.fontMetrics().elidedText(text.left(400).simplified(), Qt::ElideRight, room.width());
    painter.drawText(room, int(alignment | Qt::AlignVCenter) | Qt::TextSingleLine, shown);
}

void paintText(QPainter& painter, QRect room, const Cell& cell, Qt::Alignment alignment, const Theme& theme) {
    using enum Cell::Look;
    if (!cell.note.isEmpty()) {
        const int middle = room.center().y() + 1;
        painter.setFont(cell.noteIsCode ? codeFont(11) : textFont(12));
        painter.setPen(theme.muted);
        paintWords(painter, {room.left(), middle + 1, room.width(), 16}, alignment, cell.note, cell.noteIsCode);
        room = {room.left(), middle - 17, room.width(), 18};
    }
    painter.setFont(cell.look == Code ? codeFont()
                                      : textFont(13, cell.look == Strong ? QFont::DemiBold : QFont::Normal));
    painter.setPen(cell.look == Muted ? theme.muted : cell.look == Link ? theme.link : theme.text);
    if (cell.look == Marked)
        painter.setPen(theme[cell.tone].text);
    paintWords(painter, room, alignment, cell.text, cell.look == Code);
}

} // namespace

void CellDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
    const auto* model = static_cast<const TableModel*>(index.model());
    const Theme& theme = currentTheme();
    const Cell cell = model->cell(index.row(), index.column());
    const QRect& rect = option.rect;
    const bool selected = option.state.testFlag(QStyle::State_Selected);

    painter->save();
    painter->fillRect(rect, selected ? theme.selection : theme.surface);
    if (cell.look == Cell::Look::Marked)
        painter->fillRect(rect.adjusted(2, 2, -2, -3), theme[cell.tone].fill);
    painter->fillRect(rect.left(), rect.bottom(), rect.width(), 1, theme.line);
    if (selected && rect.left() == 0 && option.widget->hasFocus())
        painter->fillRect(0, rect.top(), 2, rect.height() - 1, theme.link);

    const QRect room = rect.adjusted(CellPadding, 0, -CellPadding, -1);
    if (cell.look == Cell::Look::Tick)
        paintTick(*painter, rect, cell.ticked, theme);
    else if (cell.look == Cell::Look::Bars)
        paintBars(*painter, room, cell.bars, theme);
    else if (cell.look == Cell::Look::Pill)
        paintPill(*painter, room, cell.text, theme[cell.tone].text, theme[cell.tone].fill);
    else
        paintText(*painter, room, cell,
                  model->headings()[size_t(index.column())].right ? Qt::AlignRight : Qt::AlignLeft, theme);
    painter->restore();
}

} // namespace redrive::ui
