#pragma once

#include "core/desk/Journal.h"

namespace redrive::desk {

// Each writes CSV, XLSX or JSON, as the path ends, and returns the number of rows. The file is its owner's alone, and
// replaces an older one only once it is whole. Times are UTC.

[[nodiscard]] Result<qint64> exportCases(Desk& desk, const CaseRefs& refs, const QString& path);
[[nodiscard]] Result<qint64> exportRun(Desk& desk, RunId id, const QString& path);
[[nodiscard]] Result<qint64> exportJournal(Desk& desk, const std::vector<EntryId>& ids, const QString& path);

} // namespace redrive::desk
