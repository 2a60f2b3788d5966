#pragma once

#include "app/ctl/Verb.h"
#include "core/engine/store/Store.h"

namespace redrive::ctl {

[[nodiscard]] Option dataFolderOption();
[[nodiscard]] Option databaseOption();
[[nodiscard]] engine::StoreAddress storeAddressOf(const Arguments& arguments);

/// Opens or makes the store. If `admin` has no password yet, it gets REDRIVE_ADMIN_PASSWORD, or else a new one that
/// is shown this once.
[[nodiscard]] Result<std::unique_ptr<sql::Database>> openStoreWithAdmin(const engine::StoreAddress& address);

} // namespace redrive::ctl
