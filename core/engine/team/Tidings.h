#pragma once

#include "core/engine/flows/Watchers.h"
#include "core/engine/store/Store.h"

#include <thread>

namespace redrive::engine {

/// On PostgreSQL: tells this engine's waiting callers of the transactions that another engine has settled.
class Tidings {
public:
    Tidings(StoreAddress address, std::shared_ptr<flows::Watchers> watchers);

private:
    void follow(const std::stop_token& stop);
    /// Returns when asked to stop, and throws when the connection is lost.
    void listen(sql::Database& database, const std::stop_token& stop);
    void tellSettled(sql::Database& database);

    StoreAddress m_address;
    std::shared_ptr<flows::Watchers> m_watchers;
    std::jthread m_thread;
};

} // namespace redrive::engine
