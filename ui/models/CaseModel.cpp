#include "ui/models/CaseModel.h"

#include "core/domain/Text.h"

namespace redrive::ui {

CaseModel::CaseModel(Session& session, Columns<desk::CaseRow> columns, QObject* parent)
    : LazyModel(session, desk::caseRows, withTicks(this, std::move(columns)), parent) {}

Columns<desk::CaseRow> CaseModel::withTicks(const CaseModel* model, Columns<desk::CaseRow> columns) {
    const auto tick = [model](const desk::CaseRow& row) {
        const bool ticked = model->m_ticks.contains(qint32(row.item.ref));
        return Cell{
            .text = ticked ? Text::tr("Ticked") : Text::tr("Not ticked"), .look = Cell::Look::Tick, .ticked = ticked};
    };
    columns.insert(columns.begin(), {{.id = "tick", .width = 30}, tick});
    return columns;
}

void CaseModel::show(desk::CaseRefs refs) {
    if (!m_ticks.isEmpty()) {
        QSet<qint32> kept;
        for (const desk::CaseRef ref : refs) {
            if (m_ticks.contains(qint32(ref)))
                kept.insert(qint32(ref));
        }
        m_ticks = std::move(kept);
    }
    setIds(std::move(refs));
}

void CaseModel::toggle(int row) {
    if (idAt(row) == desk::CaseRef::None)
        return;
    m_tickedInBulk = m_tickedInBulk && !m_ticks.isEmpty();
    if (!m_ticks.remove(qint32(idAt(row))))
        m_ticks.insert(qint32(idAt(row)));
    redraw();
}

void CaseModel::tickRange(int from, int to) {
    for (int row = std::max(0, std::min(from, to)); row <= std::max(from, to) && row < size(); ++row)
        m_ticks.insert(qint32(idAt(row)));
    m_tickedInBulk = true;
    redraw();
}

void CaseModel::clearTicks() {
    m_ticks.clear();
    redraw();
}

desk::CaseRefs CaseModel::chosen() const {
    desk::CaseRefs refs = *ids();
    if (!m_ticks.isEmpty())
        std::erase_if(refs, [this](desk::CaseRef ref) { return !m_ticks.contains(qint32(ref)); });
    return refs;
}

} // namespace redrive::ui
