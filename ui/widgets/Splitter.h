#pragma once

class QWidget;

namespace redrive::ui {

/// `main` with `pane` at its right. The pane's width can be dragged, and is remembered for all screens.
[[nodiscard]] QWidget* besidePane(QWidget* main, QWidget* pane);

} // namespace redrive::ui
