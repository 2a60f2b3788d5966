#pragma once

#include "core/desk/rejections/RejectedRecord.h"

namespace redrive::desk {

class Desk;
class Index;

// A rejected message's case has its file as the command, its line as the subject, its bad cell as the customer and
// its inbox as the maker.

inline constexpr auto ResubmitPermission = "RESUBMIT_REJECTION";
inline constexpr auto IntakeFact = "feed.intake";

[[nodiscard]] Result<> syncRejections(Desk& desk);

/// As the feed last gave it.
[[nodiscard]] Json storedRejection(Index& index, CaseRef ref);
/// With this desk's repair.
[[nodiscard]] RejectedRecord rejectedRecord(Index& index, CaseRef ref);
/// Sets what a case's verdict and amount are, with the record's cells as they are.
void followRecord(Case& subject, const RejectedRecord& record);

/// "deposits.csv #12": a partner may use one name every day.
[[nodiscard]] QString fileTitle(const QString& name, qint64 id);
[[nodiscard]] CaseRefs casesOfFile(Index& index, qint64 fileId);

} // namespace redrive::desk
