#pragma once

#include <QThread>

#include <future>
#include <memory>

namespace redrive {

/// A thread that runs tasks in the order given. Whatever must stay on one thread, such as an SQL connection, lives
/// in one.
class Worker {
public:
    explicit Worker(const QString& name) {
        m_thread.setObjectName(name);
        m_context.moveToThread(&m_thread);
        m_thread.start();
    }
    /// Finishes the tasks already posted.
    ~Worker() {
        QMetaObject::invokeMethod(&m_context, [this] { m_thread.quit(); }, Qt::QueuedConnection);
        m_thread.wait();
    }
    Q_DISABLE_COPY_MOVE(Worker)

    template <class Task> auto post(Task task) {
        auto packaged = std::make_shared<std::packaged_task<std::invoke_result_t<Task>()>>(std::move(task));
        auto future = packaged->get_future();
        QMetaObject::invokeMethod(&m_context, [packaged] { (*packaged)(); }, Qt::QueuedConnection);
        return future;
    }

    /// Waits for the task's result. Never call it from a task of the same worker.
    template <class Task> auto call(Task task) { return post(std::move(task)).get(); }

private:
    QThread m_thread;
    QObject m_context;
};

} // namespace redrive
