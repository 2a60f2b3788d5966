#pragma once

#include "core/engine/Answer.h"
#include "core/engine/store/Store.h"
#include "core/engine/store/TaskQueue.h"

#include <thread>

namespace redrive::engine {

/// Threads with a connection each. A read sees one state of the store, and never waits for the writer.
class Readers {
public:
    using Work = std::function<Answer(sql::Database&)>;

    Readers(StoreAddress address, int threads);
    /// Finishes the reads already queued.
    ~Readers();
    Q_DISABLE_COPY_MOVE(Readers)

    /// `work` runs again on a new connection if the old one fails.
    void read(Work work, Respond respond);
    [[nodiscard]] Result<> readAndWait(const std::function<void(sql::Database&)>& look);

private:
    struct Task {
        Work work;
        Respond respond;
    };
    void serve();
    [[nodiscard]] Result<Answer> attempt(std::unique_ptr<sql::Database>& database, const Work& work) const;

    StoreAddress m_address;
    TaskQueue<Task> m_queue;
    std::vector<std::jthread> m_threads;
};

} // namespace redrive::engine
