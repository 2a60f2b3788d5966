#include "ui/widgets/Layouts.h"

#include <QScrollArea>

namespace redrive::ui {

namespace {

QBoxLayout* box(QBoxLayout::Direction direction, std::initializer_list<Part> parts, int spacing, QMargins margins) {
    auto* layout = new QBoxLayout(direction);
    layout->setSpacing(spacing);
    layout->setContentsMargins(margins);
    for (const Part& part : parts) {
        if (part.widget)
            layout->addWidget(part.widget, part.stretch);
        else if (part.layout)
            layout->addLayout(part.layout, part.stretch);
        else
            layout->addStretch(part.stretch);
    }
    return layout;
}

} // namespace

QBoxLayout* row(std::initializer_list<Part> parts, int spacing, QMargins margins) {
    return box(QBoxLayout::LeftToRight, parts, spacing, margins);
}

QBoxLayout* column(std::initializer_list<Part> parts, int spacing, QMargins margins) {
    return box(QBoxLayout::TopToBottom, parts, spacing, margins);
}

QFrame* framed(QLayout* layout, const QString& name) {
    auto* frame = new QFrame;
    frame->setObjectName(name);
    frame->setLayout(layout);
    return frame;
}

QFrame* card(QLayout* layout) {
    layout->setContentsMargins(16, 14, 16, 14);
    return framed(layout, "card");
}

QFrame* rule() {
    auto* line = new QFrame;
    line->setObjectName("rule");
    line->setFixedHeight(1);
    return line;
}

QScrollArea* scrolled(QLayout* layout) {
    auto* area = new QScrollArea;
    area->setWidgetResizable(true);
    area->setFocusPolicy(Qt::NoFocus);
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    area->viewport()->setObjectName("scrolled");
    area->setWidget(framed(layout, "scrolled"));
    return area;
}

void clearLayout(QLayout* layout) {
    while (const std::unique_ptr<QLayoutItem> item{layout->takeAt(0)}) {
        if (item->layout())
            clearLayout(item->layout());
        if (QWidget* widget = item->widget()) {
            widget->hide();
            widget->deleteLater();
        }
    }
}

} // namespace redrive::ui
