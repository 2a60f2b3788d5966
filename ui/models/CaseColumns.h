#pragma once

#include "core/desk/Cases.h"
#include "ui/models/TableModel.h"

namespace redrive::ui {

class Session;

/// The columns that suit a queue.
[[nodiscard]] Columns<desk::CaseRow> caseColumns(desk::Queue queue, const Session& session);
/// What the column with this id sorts by, if it sorts.
[[nodiscard]] std::optional<desk::Column> sortKeyOf(const QString& id);
[[nodiscard]] Columns<desk::Group> groupColumns();
/// The outlook of an open case, or else its state.
[[nodiscard]] Cell outlookCell(const desk::CaseRow& row);

} // namespace redrive::ui
