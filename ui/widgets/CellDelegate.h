#pragma once

#include <QStyledItemDelegate>

namespace redrive::ui {

/// Paints the Cells of a TableModel.
class CellDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;
    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
};

} // namespace redrive::ui
