#pragma once

#include "core/desk/rejections/RejectedRecord.h"

namespace redrive::desk {

class Desk;

using RejectedRecords = std::vector<RejectedRecord>;

/// Those of the cases that can be repaired: open records that no run holds. In the order of their files and lines.
[[nodiscard]] Result<RejectedRecords> repairableRecords(Desk& desk, CaseRefs refs);

/// Fails if a fix is unsound, or names a column that no record has.
[[nodiscard]] Result<RejectedRecords> applyFixes(RejectedRecords records, const std::vector<Fix>& fixes);

/// Keeps the records' cells on this desk, for their resubmission, and journals each change. It sends nothing. Returns
/// how many changed; one that was closed or taken by a run meanwhile is left alone.
[[nodiscard]] Result<int> saveRepairs(Desk& desk, const RejectedRecords& records);

struct OriginalBytes {
    QByteArray bytes;
    /// More than that of `bytes` where the engine keeps the rest in the archived file.
    qint64 size = 0;
};

/// Uses the network.
[[nodiscard]] Result<OriginalBytes> originalBytes(Desk& desk, CaseRef ref);

} // namespace redrive::desk
