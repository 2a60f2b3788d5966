#include "core/client/feeds/CommandFeed.h"

#include "core/client/feeds/EngineFeed.h"

namespace redrive::client {

Result<std::unique_ptr<CommandFeed>> openFeed(Api& api, const Account&) {
    return std::make_unique<EngineFeed>(api);
}

} // namespace redrive::client
