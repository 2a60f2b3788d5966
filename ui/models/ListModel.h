#pragma once

#include "ui/models/TableModel.h"

namespace redrive::ui {

/// A table whose rows are all in memory.
template <class Row> class ListModel : public TableModel {
public:
    ListModel(Columns<Row> columns, QObject* parent)
        : TableModel(headingsOf(columns), parent), m_columns(std::move(columns)) {}

    [[nodiscard]] int size() const override { return int(m_rows.size()); }
    [[nodiscard]] Cell cell(int row, int column) const override {
        return m_columns[size_t(column)].cell(m_rows[size_t(row)]);
    }
    [[nodiscard]] const std::vector<Row>& rows() const { return m_rows; }
    /// Null for a row that is not there, such as -1.
    [[nodiscard]] const Row* rowAt(int row) const { return row >= 0 && row < size() ? &m_rows[size_t(row)] : nullptr; }
    /// The first row whose `member` is `value`, or -1.
    template <class Value> [[nodiscard]] int find(Value Row::* member, const Value& value) const {
        const auto found = std::ranges::find(m_rows, value, member);
        return found == m_rows.end() ? -1 : int(found - m_rows.begin());
    }

    /// With as many rows as before, views keep their place.
    void setRows(std::vector<Row> rows) {
        if (rows.size() == m_rows.size()) {
            m_rows = std::move(rows);
            return redraw();
        }
        beginResetModel();
        m_rows = std::move(rows);
        endResetModel();
    }

    /// Updates rows where they stand and adds new ones at the end. A row that is gone stays, as `emptied` leaves it.
    void merge(std::vector<Row> fresh, QString Row::* key, const std::function<Row(const Row&)>& emptied) {
        QHash<QString, size_t> places;
        for (size_t place = 0; place < m_rows.size(); ++place) {
            places.insert(m_rows[place].*key, place);
            m_rows[place] = emptied(m_rows[place]);
        }
        std::vector<Row> added;
        for (Row& row : fresh) {
            if (const auto place = places.constFind(row.*key); place != places.constEnd())
                m_rows[*place] = std::move(row);
            else
                added.push_back(std::move(row));
        }
        redraw();
        if (added.empty())
            return;
        beginInsertRows({}, size(), size() + int(added.size()) - 1);
        std::ranges::move(added, std::back_inserter(m_rows));
        endInsertRows();
    }

private:
    Columns<Row> m_columns;
    std::vector<Row> m_rows;
};

} // namespace redrive::ui
