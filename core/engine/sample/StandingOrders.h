#pragma once

#include "core/sql/Database.h"

namespace redrive::engine::sample {

/// Gives some of the bank's clients standing instructions, and runs the job on each business date from `firstDay` to
/// `lastDay` but one. The back office pays most of what fails; the newest failures are left.
void payStandingOrders(sql::Database& database, QDate firstDay, QDate lastDay, const QTimeZone& zone);

} // namespace redrive::engine::sample
