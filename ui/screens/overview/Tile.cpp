#include "ui/screens/overview/Tile.h"

#include "ui/widgets/Labels.h"
#include "ui/widgets/Layouts.h"

namespace redrive::ui {

Tile::Tile(const QString& title, const QString& name)
    : m_figure(new Label("—", Label::Look::Figure)), m_remark(new Label({}, Label::Look::Muted)) {
    setObjectName(name);
    setProperty("look", "tile");
    setAccessibleName(title);
    setCursor(Qt::PointingHandCursor);
    setAutoDefault(true);
    setLayout(column({new Label(title, Label::Look::Muted), m_figure, m_remark}, 2, {14, 11, 14, 11}));
}

void Tile::set(const QString& figure, const QString& remark) {
    m_figure->setText(figure);
    m_remark->setText(remark);
    setAccessibleDescription(figure + ", " + remark);
}

QSize Tile::sizeHint() const {
    return {200, layout()->sizeHint().height()};
}

} // namespace redrive::ui
