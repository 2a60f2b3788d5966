#pragma once

#include "core/desk/Verdict.h"

#include <QAbstractTableModel>

namespace redrive::ui {

/// What one cell says, and how. All of it is plain text.
struct Cell {
    enum class Look { Plain, Muted, Strong, Code, Link, Pill, Tick, Bars, Marked };
    QString text;
    Look look = Look::Plain;
    desk::Tone tone = desk::Tone::Neutral; ///< Of a pill, or of the ground of a marked cell.
    QString note;                          ///< A second, quieter line.
    bool noteIsCode = false;
    QString tip; ///< Without one, the tooltip is the text and the note.
    bool ticked = false;
    std::vector<int> bars;
};

[[nodiscard]] Cell pillCell(const QString& text, desk::Tone tone);
/// A second currency goes on the second line. A dash for nothing.
[[nodiscard]] Cell totalsCell(Totals totals);

struct Heading {
    QString id; ///< Under which its width is remembered.
    QString title;
    int width = 100;
    int stretch = 0; ///< Its share of the room left over.
    /// In a narrow table, the columns with the highest numbers give way first. Those with 0 never do.
    int spare = 0;
    bool right = false;
    bool hidden = false; ///< Until the user asks for it.
};

/// The base of every table's model: fixed headings over Cells.
class TableModel : public QAbstractTableModel {
    Q_OBJECT
public:
    TableModel(std::vector<Heading> headings, QObject* parent);

    [[nodiscard]] const std::vector<Heading>& headings() const { return m_headings; }
    void setTitle(int column, const QString& title);
    /// Puts an arrow beside this column's title.
    void markSorted(int column, bool descending);
    /// -1 when there is none.
    [[nodiscard]] int columnOf(const QString& id) const;
    [[nodiscard]] virtual int size() const = 0;
    [[nodiscard]] virtual Cell cell(int row, int column) const = 0;

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

    /// Tells the views that any cell may read differently now.
    void redraw();

signals:
    void failed(const redrive::Error& error);

private:
    std::vector<Heading> m_headings;
    int m_sorted = -1;
    bool m_descending = false;
};

template <class Row> struct ColumnOf {
    Heading heading;
    std::function<Cell(const Row&)> cell;
};
template <class Row> using Columns = std::vector<ColumnOf<Row>>;

template <class Column> [[nodiscard]] std::vector<Heading> headingsOf(const std::vector<Column>& columns) {
    std::vector<Heading> headings;
    headings.reserve(columns.size());
    for (const auto& column : columns)
        headings.push_back(column.heading);
    return headings;
}

} // namespace redrive::ui
