#pragma once

#include "core/engine/commands/Command.h"
#include "core/engine/store/Listing.h"

namespace redrive::engine {

inline constexpr auto BusinessDateType = "BUSINESS_DATE";
inline constexpr auto CobDateType = "COB_DATE";

[[nodiscard]] QDate storedDate(sql::Database& database, const QString& type);
[[nodiscard]] Listing businessDateListing();

[[nodiscard]] Outcome<JsonObject> updateBusinessDate(Execution& execution);
/// The body of the command that sets a date.
[[nodiscard]] QByteArray businessDateRequest(const QString& type, QDate date);

} // namespace redrive::engine
