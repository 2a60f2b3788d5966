#include "core/engine/store/Readers.h"

#include "core/sql/Transaction.h"

namespace redrive::engine {

Readers::Readers(StoreAddress address, int threads) : m_address(std::move(address)) {
    for (int started = 0; started < threads; ++started)
        m_threads.emplace_back([this] { serve(); });
}

Readers::~Readers() {
    m_queue.close();
}

void Readers::read(Work work, Respond respond) {
    m_queue.push({std::move(work), std::move(respond)});
}

Result<> Readers::readAndWait(const std::function<void(sql::Database&)>& look) {
    return awaitStored([&](Respond respond) {
        read(
            [&](sql::Database& database) {
                look(database);
                return Answer{};
            },
            std::move(respond));
    });
}

void Readers::serve() {
    std::unique_ptr<sql::Database> database;
    for (std::vector<Task> tasks = m_queue.take(1); !tasks.empty(); tasks = m_queue.take(1)) {
        const Task& task = tasks.front();
        const bool wasConnected = database != nullptr;
        Result<Answer> answer = attempt(database, task.work);
        if (!answer && wasConnected)
            answer = attempt(database, task.work);
        if (!answer)
            qWarning("A read failed. %s", qUtf8Printable(answer.error().message));
        task.respond(answer ? std::move(*answer) : Answer::of(unavailable(answer.error().message)));
    }
}

Result<Answer> Readers::attempt(std::unique_ptr<sql::Database>& database, const Work& work) const {
    if (!database) {
        auto connected = connectToStore(m_address);
        if (!connected)
            return fail(connected.error());
        database = std::move(*connected);
    }
    Result<Answer> answer = sql::guarded([&] {
        const sql::Transaction snapshot(*database, sql::Transaction::Mode::Snapshot);
        return work(*database);
    });
    if (!answer)
        database.reset();
    return answer;
}

} // namespace redrive::engine
