#pragma once

#include "core/desk/rejections/Repairs.h"
#include "ui/models/TableModel.h"

namespace redrive::ui {

/// The cells of these records, by name. The surplus is among them only if some record has one.
[[nodiscard]] QStringList cellNamesOf(const desk::RejectedRecords& records);
/// Nothing if the record lacks it.
[[nodiscard]] std::optional<QString> cellText(const desk::RejectedRecord& record, const records::Cells& cells,
                                              const QString& name);

/// A record a row: its line, its cells with the bad and the changed ones marked, and whether it is valid.
[[nodiscard]] Columns<desk::RejectedRecord> repairColumns(const desk::RejectedRecords& records);

} // namespace redrive::ui
