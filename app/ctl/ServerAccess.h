#pragma once

#include "app/ctl/Login.h"
#include "app/setup/EmbeddedEngine.h"

namespace redrive::ctl {

struct ServerAccess {
    Login login;
    /// Must outlive the desk.
    std::unique_ptr<EmbeddedEngine> engine;
};

[[nodiscard]] Options serverOptions();
/// The server that the options name, with its secrets; with none named, the embedded engine, started.
[[nodiscard]] Result<ServerAccess> accessServer(const Arguments& arguments);

} // namespace redrive::ctl
