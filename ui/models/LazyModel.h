#pragma once

#include "ui/models/Session.h"
#include "ui/models/TableModel.h"

#include <QCache>

namespace redrive::ui {

/// A table that holds only ids, and reads the pages that a view asks for. It never waits: a cell that is not there
/// yet is blank, and a stale one stays until its page has been read again.
template <class Id, class Row> class LazyModel : public TableModel {
public:
    using Ids = std::vector<Id>;
    using Reader = Result<std::vector<Row>> (*)(desk::Desk&, const Ids&);
    static constexpr int PageSize = 64;
    static constexpr int PagesKept = 32;

    LazyModel(Session& session, Reader reader, Columns<Row> columns, QObject* parent)
        : TableModel(headingsOf(columns), parent), m_session(session), m_reader(reader), m_columns(std::move(columns)) {
    }

    [[nodiscard]] int size() const override { return int(m_ids->size()); }
    [[nodiscard]] Cell cell(int row, int column) const override {
        const Row* found = rowAt(row);
        return found ? m_columns[size_t(column)].cell(*found) : Cell();
    }

    /// Never changed in place, so another thread may keep it.
    [[nodiscard]] const std::shared_ptr<const Ids>& ids() const { return m_ids; }
    [[nodiscard]] Id idAt(int row) const { return row >= 0 && row < size() ? (*m_ids)[size_t(row)] : Id::None; }
    [[nodiscard]] int rowOf(Id id) const {
        const auto found = std::ranges::find(*m_ids, id);
        return found == m_ids->end() ? -1 : int(found - m_ids->begin());
    }

    /// Null until the row has been read, which this asks for. Valid until the event loop runs again.
    [[nodiscard]] const Row* rowAt(int row) const {
        if (row < 0 || row >= size())
            return nullptr;
        const Page* page = m_pages.object(row / PageSize);
        if (!page || page->edition != m_edition)
            const_cast<LazyModel*>(this)->request(row / PageSize);
        const auto place = size_t(row % PageSize);
        return page && place < page->rows.size() ? &page->rows[place] : nullptr;
    }

    void setIds(Ids ids) {
        if (ids == *m_ids)
            return reload();
        beginResetModel();
        m_ids = std::make_shared<const Ids>(std::move(ids));
        m_pages.clear();
        endResetModel();
    }

    /// Reads the same rows again, as they come into view.
    void reload() {
        ++m_edition;
        redraw();
    }

private:
    struct Page {
        std::vector<Row> rows;
        int edition = 0;
    };

    /// One page at a time. Each arrival redraws the view, which then asks for what it still lacks, so pages that
    /// were only scrolled past are never read.
    void request(int number) {
        if (std::exchange(m_reading, true))
            return;
        const auto first = m_ids->begin() + number * PageSize;
        const Ids wanted(first, first + std::min(PageSize, size() - number * PageSize));
        m_session.read(
            this, [reader = m_reader, wanted](desk::Desk& desk) { return reader(desk, wanted); },
            [this, number, list = m_ids, edition = m_edition](Result<std::vector<Row>> rows) {
                m_reading = false;
                if (!rows)
                    emit failed(rows.error());
                if (list == m_ids)
                    m_pages.insert(number, new Page{rows ? std::move(*rows) : std::vector<Row>(), edition});
                redraw();
            });
    }

    Session& m_session;
    Reader m_reader;
    Columns<Row> m_columns;
    std::shared_ptr<const Ids> m_ids = std::make_shared<const Ids>();
    QCache<int, Page> m_pages{PagesKept};
    int m_edition = 0;
    bool m_reading = false;
};

} // namespace redrive::ui
