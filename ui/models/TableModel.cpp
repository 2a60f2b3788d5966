#include "ui/models/TableModel.h"

#include "ui/models/Wording.h"

namespace redrive::ui {

Cell totalsCell(Totals totals) {
    if (totals.isEmpty())
        return {.text = QStringLiteral("—"), .look = Cell::Look::Muted};
    const QString first = totals.firstKey();
    return {.text = moneyText(totals.take(first), first), .note = moneyText(totals)};
}

Cell pillCell(const QString& text, desk::Tone tone) {
    return {.text = text, .look = Cell::Look::Pill, .tone = tone};
}

TableModel::TableModel(std::vector<Heading> headings, QObject* parent)
    : QAbstractTableModel(parent), m_headings(std::move(headings)) {}

void TableModel::setTitle(int column, const QString& title) {
    m_headings[size_t(column)].title = title;
    emit headerDataChanged(Qt::Horizontal, column, column);
}

void TableModel::markSorted(int column, bool descending) {
    m_sorted = column;
    m_descending = descending;
    emit headerDataChanged(Qt::Horizontal, 0, columnCount() - 1);
}

int TableModel::columnOf(const QString& id) const {
    const auto found = std::ranges::find(m_headings, id, &Heading::id);
    return found == m_headings.end() ? -1 : int(found - m_headings.begin());
}

int TableModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : size();
}

int TableModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : int(m_headings.size());
}

QVariant TableModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid() || (role != Qt::DisplayRole && role != Qt::AccessibleTextRole && role != Qt::ToolTipRole))
        return {};
    const Cell shown = cell(index.row(), index.column());
    if (role == Qt::DisplayRole)
        return shown.text;
    const QString whole = shown.note.isEmpty() ? shown.text : shown.text + '\n' + shown.note;
    return role == Qt::AccessibleTextRole ? whole : plainTip(shown.tip.isEmpty() ? whole : shown.tip);
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount())
        return {};
    const Heading& heading = m_headings[size_t(section)];
    if (role == Qt::TextAlignmentRole)
        return int((heading.right ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter);
    if (role != Qt::DisplayRole)
        return {};
    return section == m_sorted ? heading.title + (m_descending ? " ↓" : " ↑") : heading.title;
}

void TableModel::redraw() {
    if (size() > 0)
        emit dataChanged(index(0, 0), index(size() - 1, columnCount() - 1));
}

} // namespace redrive::ui
