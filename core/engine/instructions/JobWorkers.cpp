#include "core/engine/instructions/JobWorkers.h"

#include "core/engine/instructions/PartitionWork.h"

namespace redrive::engine {

namespace {

/// A connection that is made when needed, and again after it was lost.
class Link {
public:
    explicit Link(const StoreAddress& address) : m_address(address) {}

    void use(const TransactionWork& work) {
        if (!m_database) {
            auto connected = connectToStore(m_address);
            if (!connected)
                throw sql::Failure(sql::Failure::Kind::Disconnected, connected.error().message);
            m_database = std::move(*connected);
        }
        try {
            work(*m_database);
        } catch (const sql::Failure& failure) {
            if (failure.kind() == sql::Failure::Kind::Disconnected)
                m_database.reset();
            throw;
        }
    }

private:
    const StoreAddress& m_address;
    std::unique_ptr<sql::Database> m_database;
};

/// SQLite has one writer, and commands must get their turns between the chunks.
void writeThrough(Writer& writer, std::mutex& turn, const TransactionWork& work) {
    // Two waiting chunks would share a commit. Commands would wait for both, and then the writer for both workers.
    const std::lock_guard lock(turn);
    // What fails outside the work, such as a commit to a full disk, is the store being away.
    auto kind = sql::Failure::Kind::Disconnected;
    const Result<> written = writer.writeAndWait([&](WriteScope& scope) {
        try {
            work(scope.database());
        } catch (const sql::Failure& failure) {
            kind = failure.kind();
            throw;
        }
    });
    if (!written)
        throw sql::Failure(kind, written.error().message);
}

/// On PostgreSQL chunks run beside each other, each with its accounts locked.
void writeBesideOthers(sql::Database& database, const TransactionWork& work) {
    sql::Transaction transaction(database);
    shareWriteTurn(database);
    database.execute("SET LOCAL lock_timeout = '10s'");
    work(database);
    transaction.commit();
}

/// The server lets go when the connection ends, so a crashed engine holds nothing. The hold only saves work and keeps
/// the order within an account: it is the claims that stop a second payment.
bool holdPartition(sql::Database& database, const Partition& partition) {
    database.execute("SELECT pg_advisory_unlock_all()");
    return database.integer("SELECT CAST(pg_try_advisory_lock(hashtext('redrive partition'), ?) AS INTEGER)",
                            partition.id % std::numeric_limits<int>::max()) == 1 &&
           database.integer("SELECT 1 FROM instruction_partitions WHERE id = ?", partition.id);
}

} // namespace

JobWorkers::JobWorkers(StoreAddress address, Writer& writer, Clock clock, Bell& bell)
    : m_address(std::move(address)), m_writer(writer), m_clock(std::move(clock)), m_bell(bell),
      m_thread([this](const std::stop_token& stop) { watch(stop); }) {}

void JobWorkers::watch(const std::stop_token& stop) {
    Link link(m_address);
    while (m_bell.wait(stop, std::chrono::seconds(1))) {
        std::optional<JobRun> run;
        TaskQueue<Partition> partitions;
        const Result<> looked = sql::guarded([&] {
            link.use([&](sql::Database& database) {
                run = runUnderWay(database);
                for (const Partition& partition : run ? partitionsLeft(database, *run) : std::vector<Partition>{})
                    partitions.push(partition);
            });
        });
        std::vector<std::jthread> workers;
        while (looked && run && int(workers.size()) < run->workers)
            workers.emplace_back([&] { work(*run, partitions, stop); });
    }
}

void JobWorkers::work(const JobRun& run, TaskQueue<Partition>& partitions, const std::stop_token& stop) {
    Link link(m_address);
    bool onServer = false;
    const StoreAccess store{[&](const TransactionWork& work) { link.use(work); },
                            [&](const TransactionWork& work) {
                                if (onServer)
                                    link.use([&](sql::Database& database) { writeBesideOthers(database, work); });
                                else
                                    writeThrough(m_writer, m_turnToWrite, work);
                            }};
    for (auto next = partitions.takeWaiting(1); !next.empty() && !stop.stop_requested();
         next = partitions.takeWaiting(1)) {
        const Result<> done = sql::guarded([&] {
            bool held = false;
            link.use([&](sql::Database& database) {
                onServer = database.dialect() == sql::Dialect::Postgres;
                held = !onServer || holdPartition(database, next.front());
            });
            if (held)
                PartitionWork(store, m_clock, run, next.front()).carryOut(stop);
        });
        if (!done)
            qWarning("A partition of the standing instructions will be taken up again. %s",
                     qUtf8Printable(done.error().message));
    }
}

} // namespace redrive::engine
