#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <vector>

namespace redrive::engine {

/// Hands tasks to threads in the order given.
template <class Task> class TaskQueue {
public:
    void push(Task task) {
        {
            const std::lock_guard lock(m_mutex);
            m_tasks.push_back(std::move(task));
        }
        m_changed.notify_one();
    }

    /// Waits for a task, and takes up to `most`. Empty once the queue is closed and drained.
    [[nodiscard]] std::vector<Task> take(size_t most) {
        std::unique_lock lock(m_mutex);
        m_changed.wait(lock, [this] { return m_closed || !m_tasks.empty(); });
        return takeLocked(most);
    }

    /// The same without waiting.
    [[nodiscard]] std::vector<Task> takeWaiting(size_t most) {
        const std::lock_guard lock(m_mutex);
        return takeLocked(most);
    }

    void close() {
        const std::lock_guard lock(m_mutex);
        m_closed = true;
        m_changed.notify_all();
    }

private:
    std::vector<Task> takeLocked(size_t most) {
        const auto end = m_tasks.begin() + std::min(most, m_tasks.size());
        std::vector<Task> taken(std::make_move_iterator(m_tasks.begin()), std::make_move_iterator(end));
        m_tasks.erase(m_tasks.begin(), end);
        return taken;
    }

    std::mutex m_mutex;
    std::condition_variable m_changed;
    std::deque<Task> m_tasks;
    bool m_closed = false;
};

} // namespace redrive::engine
