#pragma once

#include "core/engine/Answer.h"
#include "core/engine/store/Store.h"
#include "core/engine/store/TaskQueue.h"
#include "core/engine/store/WriteScope.h"

#include <thread>

namespace redrive::engine {

/// The one thread that writes. The tasks that are waiting share a commit, and none is answered before it.
class Writer {
public:
    /// May run again after a rollback, so it must change nothing but the database.
    using Work = std::function<Answer(WriteScope&)>;
    using Chore = std::function<void(WriteScope&)>;

    /// `prepare` is committed on each new connection, before any task.
    Writer(StoreAddress address, Clock clock, Chore prepare);
    /// Finishes the tasks already queued.
    ~Writer();
    Q_DISABLE_COPY_MOVE(Writer)

    void write(Work work, Respond respond);
    [[nodiscard]] Result<> writeAndWait(const Chore& chore);

private:
    struct Task {
        Work work;
        Respond respond;
        Answer answer;
    };
    using Tasks = std::vector<Task>;

    void serve();
    [[nodiscard]] Result<> connect();
    void disconnect();
    /// Answers every task, unless it fails; then nothing was written.
    [[nodiscard]] Result<> commitTogether(Tasks& tasks, size_t room);
    void commitSingly(Tasks& tasks);

    StoreAddress m_address;
    Clock m_clock;
    Chore m_prepare;
    std::unique_ptr<sql::Database> m_database;
    std::optional<WriteScope> m_scope;
    TaskQueue<Task> m_queue;
    std::jthread m_thread;
};

} // namespace redrive::engine
