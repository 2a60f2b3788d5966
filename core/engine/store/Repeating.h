#pragma once

#include "core/domain/Time.h"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace redrive::engine {

/// A thread that calls `round` with its stop token until it is stopped. Each round returns how long to rest.
template <class Round> [[nodiscard]] std::jthread repeating(Round round) {
    return std::jthread([round = std::move(round)](const std::stop_token& stop) mutable {
        std::mutex mutex;
        std::condition_variable_any stopped;
        for (std::unique_lock lock(mutex); !stop.stop_requested();)
            stopped.wait_for(lock, stop, Duration(round(stop)), [] { return false; });
    });
}

} // namespace redrive::engine
