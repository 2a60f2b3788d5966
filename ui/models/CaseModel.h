#pragma once

#include "core/desk/Cases.h"
#include "ui/models/LazyModel.h"

namespace redrive::ui {

/// The cases on show, and those of them that are ticked. Ticks are held by ref, never by row.
class CaseModel : public LazyModel<desk::CaseRef, desk::CaseRow> {
public:
    /// A column of ticks goes before `columns`.
    CaseModel(Session& session, Columns<desk::CaseRow> columns, QObject* parent);

    /// Ticks on cases that are no longer shown are dropped: nothing hidden is ever acted on.
    void show(desk::CaseRefs refs);
    void toggle(int row);
    void tickRange(int from, int to);
    void clearTicks();

    [[nodiscard]] int tickCount() const { return int(m_ticks.size()); }
    /// The ticked cases or, with none ticked, all that are shown.
    [[nodiscard]] desk::CaseRefs chosen() const;
    [[nodiscard]] int chosenCount() const { return m_ticks.isEmpty() ? size() : tickCount(); }
    /// Whether each chosen case was pointed at, which is what a decision on look-alikes needs.
    [[nodiscard]] bool chosenOneByOne() const { return !m_ticks.isEmpty() && !m_tickedInBulk; }

private:
    [[nodiscard]] static Columns<desk::CaseRow> withTicks(const CaseModel* model, Columns<desk::CaseRow> columns);

    QSet<qint32> m_ticks;
    bool m_tickedInBulk = false;
};

} // namespace redrive::ui
