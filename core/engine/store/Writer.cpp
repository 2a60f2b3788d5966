#include "core/engine/store/Writer.h"

#include "core/domain/Text.h"

namespace redrive::engine {

namespace {

constexpr size_t MostTasksACommit = 256;

} // namespace

Writer::Writer(StoreAddress address, Clock clock, Chore prepare)
    : m_address(std::move(address)), m_clock(std::move(clock)), m_prepare(std::move(prepare)),
      m_thread([this] { serve(); }) {}

Writer::~Writer() {
    m_queue.close();
}

void Writer::write(Work work, Respond respond) {
    m_queue.push({std::move(work), std::move(respond)});
}

Result<> Writer::writeAndWait(const Chore& chore) {
    return awaitStored([&](Respond respond) {
        write(
            [&](WriteScope& scope) {
                chore(scope);
                return Answer{};
            },
            std::move(respond));
    });
}

void Writer::serve() {
    for (Tasks tasks = m_queue.take(MostTasksACommit); !tasks.empty(); tasks = m_queue.take(MostTasksACommit)) {
        if (!m_scope || !commitTogether(tasks, MostTasksACommit))
            commitSingly(tasks);
    }
    disconnect();
}

Result<> Writer::connect() {
    auto connected = connectToStore(m_address);
    if (!connected)
        return fail(connected.error());
    m_database = std::move(*connected);
    m_scope.emplace(*m_database, m_clock, m_address.engine);
    Result<> prepared = sql::guarded([this] {
        // Random keys dirty the whole key index. Rarer checkpoints copy each of its pages less often.
        // Payments land all over the accounts and their index, so the cache is large too.
        if (m_database->dialect() == sql::Dialect::Sqlite) {
            m_database->execute("PRAGMA wal_autocheckpoint = 8000");
            m_database->execute("PRAGMA cache_size = -49152");
        }
        sql::Transaction transaction(*m_database);
        m_scope->begin();
        m_prepare(*m_scope);
        transaction.commit();
    });
    if (!prepared)
        disconnect();
    return prepared;
}

void Writer::disconnect() {
    m_scope.reset();
    m_database.reset();
}

Result<> Writer::commitTogether(Tasks& tasks, size_t room) {
    bool committing = false;
    Result<> committed = sql::guarded([&] {
        sql::Transaction transaction(*m_database);
        m_scope->begin();
        for (size_t next = 0; next < tasks.size(); ++next) {
            tasks[next].answer = tasks[next].work(*m_scope);
            // Whoever arrived meanwhile shares this commit too.
            if (next + 1 == tasks.size())
                std::ranges::move(m_queue.takeWaiting(room - tasks.size()), std::back_inserter(tasks));
        }
        committing = true;
        transaction.commit();
    });
    if (!committed) {
        qWarning("A write failed. %s", qUtf8Printable(committed.error().message));
        disconnect();
        if (!committing)
            return committed;
        // The commit may have landed with only its answer lost, so running the tasks again is not safe.
        const QString why =
            Text::tr("The request may or may not have been stored. Send it again with the same idempotency key. %1")
                .arg(committed.error().message);
        for (Task& task : tasks)
            task.answer = Answer::of(ApiError::plain(503, {CommitInDoubt, why}));
    }
    for (Task& task : tasks)
        task.respond(std::move(task.answer));
    return {};
}

void Writer::commitSingly(Tasks& tasks) {
    Result<> connected;
    for (Task& task : tasks) {
        // One failure to connect answers them all, since each try can take seconds.
        if (!m_scope && connected)
            connected = connect();
        Tasks alone{std::move(task)};
        if (const Result<> done = connected.and_then([&] { return commitTogether(alone, 1); }); !done)
            alone.front().respond(
                Answer::of(unavailable(Text::tr("The request was not stored. %1").arg(done.error().message))));
    }
}

} // namespace redrive::engine
