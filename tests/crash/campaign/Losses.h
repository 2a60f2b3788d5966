#pragma once

#include <QRandomGenerator>

#include <mutex>

namespace redrive::test {

/// Decides which answers on one path are lost. Any thread may ask.
class Losses {
public:
    /// From now on, one in `among` is lost, until `most` have been.
    void begin(quint32 seed, int among, int most) {
        const std::lock_guard lock(m_mutex);
        m_random.seed(seed);
        m_among = among;
        m_left = most;
    }
    /// Returns how many were lost.
    int end() {
        const std::lock_guard lock(m_mutex);
        m_left = 0;
        return std::exchange(m_lost, 0);
    }
    [[nodiscard]] bool takesNext() {
        const std::lock_guard lock(m_mutex);
        if (m_left == 0 || m_random.bounded(m_among) != 0)
            return false;
        --m_left;
        ++m_lost;
        return true;
    }

private:
    std::mutex m_mutex;
    QRandomGenerator m_random;
    int m_among = 1;
    int m_left = 0;
    int m_lost = 0;
};

} // namespace redrive::test
