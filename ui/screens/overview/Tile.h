#pragma once

#include <QPushButton>

namespace redrive::ui {

class Label;

/// One figure of the overview, which leads to what it counts.
class Tile : public QPushButton {
public:
    Tile(const QString& title, const QString& name);
    void set(const QString& figure, const QString& remark);
    [[nodiscard]] QSize sizeHint() const override;
    [[nodiscard]] QSize minimumSizeHint() const override { return {120, sizeHint().height()}; }

private:
    Label* m_figure;
    Label* m_remark;
};

} // namespace redrive::ui
