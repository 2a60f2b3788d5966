#pragma once

#include "core/domain/Time.h"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace redrive::engine {

/// Sleeps, unless asked to stop.
inline void rest(const std::stop_token& stop, Duration duration) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, stop, duration, [] { return false; });
}

/// A thread that calls `round` with its stop token until it is stopped. Each round returns how long to rest.
template <class Round> [[nodiscard]] std::jthread repeating(Round round) {
    return std::jthread([round = std::move(round)](const std::stop_token& stop) mutable {
        while (!stop.stop_requested())
            rest(stop, round(stop));
    });
}

} // namespace redrive::engine
