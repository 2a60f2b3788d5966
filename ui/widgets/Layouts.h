#pragma once

#include <QBoxLayout>
#include <QFrame>

class QScrollArea;

namespace redrive::ui {

/// Room that grows, in a row or a column.
struct Stretch {};

/// A widget, a layout or a Stretch. `{widget, 1}` takes the room left over.
struct Part {
    Part(QWidget* widget, int stretch = 0) : widget(widget), stretch(stretch) {}
    Part(QLayout* layout, int stretch = 0) : layout(layout), stretch(stretch) {}
    Part(Stretch /*unused*/) : stretch(1) {}

    QWidget* widget = nullptr;
    QLayout* layout = nullptr;
    int stretch = 0;
};

inline constexpr QMargins ScreenMargins{16, 12, 16, 12};

[[nodiscard]] QBoxLayout* row(std::initializer_list<Part> parts, int spacing = 8, QMargins margins = {});
[[nodiscard]] QBoxLayout* column(std::initializer_list<Part> parts, int spacing = 8, QMargins margins = {});

/// A frame that the style sheet knows by `name`: "card", "pane". With no name it only holds the layout.
[[nodiscard]] QFrame* framed(QLayout* layout, const QString& name = {});
[[nodiscard]] QFrame* card(QLayout* layout);
/// A thin horizontal line.
[[nodiscard]] QFrame* rule();
/// Scrolls up and down where `layout` does not fit.
[[nodiscard]] QScrollArea* scrolled(QLayout* layout);
/// Takes everything out of `layout` and deletes it, safely even from a signal of one of its widgets.
void clearLayout(QLayout* layout);

} // namespace redrive::ui
