#pragma once

#include "core/engine/access/SignIn.h"
#include "core/engine/commands/Command.h"
#include "core/engine/controls/Retention.h"
#include "core/engine/controls/Scheduler.h"
#include "core/engine/flows/Monitor.h"
#include "core/engine/instructions/JobWorkers.h"
#include "core/engine/intake/Intake.h"
#include "core/engine/replies/Replies.h"
#include "core/engine/team/Team.h"
#include "core/engine/team/Tidings.h"

namespace redrive::engine {

/// A running store: its writer, readers, sign-in, scheduler and flows. Any thread may use it.
class Engine {
public:
    /// Makes the store if there is none. Fails with Conflict while another engine runs on the data folder.
    /// `clock` is called from several threads.
    [[nodiscard]] static Result<std::unique_ptr<Engine>> open(const StoreAddress& address, Clock clock = systemNow,
                                                              Configuration configuration = {});

    /// Answers once the command is durable, or at once with 409 while its key is in use.
    void submit(Command command, Respond respond);

    [[nodiscard]] bool isHealthy() const { return m_scheduler.hasPulse(); }
    [[nodiscard]] Writer& writer() { return m_writer; }
    [[nodiscard]] Readers& readers() { return m_readers; }
    [[nodiscard]] SignIn& signIn() { return m_signIn; }
    [[nodiscard]] const Configuration& configuration() const { return m_configuration; }
    [[nodiscard]] flows::Monitor& monitor() { return m_monitor; }
    [[nodiscard]] replies::Replies& replies() { return m_replies; }
    [[nodiscard]] const Clock& clock() const { return m_clock; }

private:
    using KeyInUse = std::pair<const CommandType*, QString>;

    Engine(const StoreAddress& address, Clock clock, Configuration configuration, std::unique_ptr<FileLock> lock);

    [[nodiscard]] Answer processQueued(const Command& command, WriteScope& scope);

    // Members stop in reverse order, so each outlives whatever gives it work.
    std::unique_ptr<FileLock> m_lock;
    Clock m_clock;
    const Configuration m_configuration;
    std::mutex m_mutex;
    QSet<KeyInUse> m_keysInUse;
    Bell m_jobStarted;
    Writer m_writer;
    Team m_team;
    Readers m_readers;
    SignIn m_signIn;
    Scheduler m_scheduler{m_readers, m_writer, m_clock};
    Retention m_retention{m_readers, m_writer, m_clock};
    replies::Broker m_broker{m_configuration.kafka};
    flows::Monitor m_monitor;
    Tidings m_tidings;
    replies::Replies m_replies{m_configuration, m_writer, m_broker, m_monitor, m_clock};
    JobWorkers m_jobWorkers;
    intake::Intake m_intake;
};

} // namespace redrive::engine
