#include "core/engine/Engine.h"

#include "core/engine/commands/Processing.h"
#include "core/engine/controls/Jobs.h"
#include "core/engine/store/Feed.h"
#include "core/engine/team/Members.h"

#include <QRandomGenerator>

namespace redrive::engine {

namespace {

constexpr int ReaderThreads = 3;
/// Parsed, a body can be sixteen times its size. One that is larger than this waits its turn as bytes.
constexpr qsizetype LargestKeptParsed = 4096;

void resumeHistory(qint64 configurationPrint, WriteScope& scope) {
    joinTeam(scope, configurationPrint);
    startEpoch(scope);
    settleInterrupted(scope);
}

} // namespace

Engine::Engine(const StoreAddress& address, Clock clock, Configuration configuration, std::unique_ptr<FileLock> lock)
    : m_lock(std::move(lock)), m_clock(std::move(clock)), m_configuration(std::move(configuration)),
      m_writer(address, m_clock, std::bind_front(resumeHistory, m_configuration.print())), m_team(address, m_writer),
      m_readers(address, ReaderThreads), m_signIn(address), m_monitor(m_configuration, m_writer, m_broker, m_clock),
      m_tidings(address, m_monitor.watchers()), m_jobWorkers(address, m_writer, m_clock, m_jobStarted),
      m_intake(m_configuration, m_writer, address.dataFolder, [this] { m_monitor.wake(); }) {}

Result<std::unique_ptr<Engine>> Engine::open(const StoreAddress& address, Clock clock, Configuration configuration) {
    auto lock = lockDataFolder(address.dataFolder);
    if (!lock)
        return fail(lock.error());
    const auto store = openStore(address, clock());
    if (!store)
        return fail(store.error());
    const StoreAddress own{address.dataFolder, address.database,
                           qint64(QRandomGenerator::system()->generate64() >> 2) + 1};
    std::unique_ptr<Engine> engine(new Engine(own, std::move(clock), std::move(configuration), std::move(*lock)));
    const Result<> ready =
        engine->m_monitor.adopted().and_then([&] { return engine->m_writer.writeAndWait(runDueJobs); });
    if (!ready)
        return fail(ready.error());
    return engine;
}

Answer Engine::processQueued(const Command& command, WriteScope& scope) {
    if (scope.database().dialect() == sql::Dialect::Postgres && !scope.freeKeys().contains(command.key)) {
        QStringList keys;
        std::unique_lock lock(m_mutex);
        for (const KeyInUse& waiting : std::as_const(m_keysInUse)) {
            if (!scope.freeKeys().contains(waiting.second))
                keys << waiting.second;
        }
        lock.unlock();
        CommandLog(scope).lookUpAhead(keys);
    }
    if (command.body.hasValue())
        return process(scope, command);
    Command parsed = command;
    parsed.body = Json::parseOrMissing(command.bytes);
    return process(scope, parsed);
}

void Engine::submit(Command command, Respond respond) {
    const KeyInUse key{command.type, command.key};
    {
        std::unique_lock lock(m_mutex);
        if (m_keysInUse.contains(key)) {
            lock.unlock();
            return respond(Answer::of(underProcessing(command.key)));
        }
        m_keysInUse.insert(key);
    }
    if (command.bytes.size() > LargestKeptParsed)
        command.body = {};
    m_writer.write(std::bind_front(&Engine::processQueued, this, std::move(command)),
                   [this, key, respond = std::move(respond)](Answer answer) {
                       {
                           const std::lock_guard lock(m_mutex);
                           m_keysInUse.remove(key);
                       }
                       if (key.first->action == u"EXECUTEJOB")
                           m_jobStarted.ring();
                       respond(std::move(answer));
                   });
}

} // namespace redrive::engine
