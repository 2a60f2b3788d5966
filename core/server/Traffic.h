#pragma once

#include <QtGlobal>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>

namespace redrive::server {

/// What has passed through HTTP since the start. Any thread may use it.
struct Traffic {
    static constexpr std::array<qint64, 7> BucketMicroseconds{1'000,   5'000,     25'000,    100'000,
                                                              500'000, 2'500'000, 10'000'000};

    std::array<std::atomic<qint64>, 600> answersByStatus{};
    /// Each answer is in the first bucket that it fits, or else in the one past them.
    std::array<std::atomic<qint64>, BucketMicroseconds.size() + 1> answersByTime{};
    std::atomic<qint64> microseconds = 0;
    std::atomic<qint64> connections = 0;
    std::atomic<qint64> evictions = 0;

    void count(int status, std::chrono::microseconds taken) {
        ++answersByStatus.at(std::min<size_t>(status, answersByStatus.size() - 1));
        ++answersByTime.at(std::ranges::lower_bound(BucketMicroseconds, taken.count()) - BucketMicroseconds.begin());
        microseconds += taken.count();
    }
};

} // namespace redrive::server
