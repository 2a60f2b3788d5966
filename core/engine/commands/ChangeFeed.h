#pragma once

#include "core/engine/store/Feed.h"

namespace redrive::engine {

[[nodiscard]] Feed commandFeed(sql::Database& database);

} // namespace redrive::engine
