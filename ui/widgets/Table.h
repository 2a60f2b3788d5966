#pragma once

#include "ui/models/TableModel.h"

#include <QTableView>

namespace redrive::ui {

/// A TableModel as a card, with one row under the cursor. J and K move the cursor. Columns share the width, give way
/// when it is short, and can be chosen from the header's menu; what the user sets is remembered under `name`.
class Table : public QTableView {
    Q_OBJECT
public:
    static constexpr int OneLine = 30;
    static constexpr int TwoLines = 45;

    /// `purpose` is the name that a screen reader says.
    Table(TableModel* model, const QString& name, const QString& purpose, int rowHeight = OneLine);

    /// What the table says while it has no rows.
    void setPlaceholder(const QString& title, const QString& text = {});
    [[nodiscard]] QString placeholder() const { return m_placeholderTitle + '\n' + m_placeholderText; }
    /// For a column that has nothing to say of the rows on show.
    void setColumnUseful(const QString& id, bool useful);
    /// The height that shows this many rows.
    [[nodiscard]] int heightFor(int rows) const;

    /// -1 for none.
    [[nodiscard]] int cursorRow() const;
    void setCursorRow(int row);
    void moveCursorBy(int rows);

signals:
    void cursorMoved();

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;

private:
    void fitColumns();
    void offerColumns(const QPoint& position);
    void remember();

    TableModel* m_model;
    QString m_placeholderTitle;
    QString m_placeholderText;
    QSet<QString> m_useless;
    // The user's own choices, by column id.
    QVariantMap m_widths;
    QVariantMap m_shown;
    bool m_fitting = false;
};

} // namespace redrive::ui
