#pragma once

#include "core/desk/Runs.h"
#include "core/sql/Database.h"

namespace redrive::desk {

/// A desk's link to its team's database, if its connection names one. With a team, it stays on the sync thread.
class Sharing {
public:
    explicit Sharing(Desk& desk) : m_desk(desk) {}

    /// Trades holds, and sends this desk's runs and journal. It comes before each look at the server, so that the look
    /// shows whatever another desk did while it held a case.
    [[nodiscard]] Result<> exchange();
    /// Follows a whole sync, which has brought the cases that the others' holds and entries are about.
    [[nodiscard]] Result<> catchUp();

    /// None for a desk that works alone.
    [[nodiscard]] Result<RunId> nextRunNumber();
    /// The run's own desk does it when it next looks.
    [[nodiscard]] Result<> askToStop(RunId run, RunState state, const QString& user);

private:
    [[nodiscard]] bool isOn() const;
    [[nodiscard]] Result<> withTeam(const std::function<Result<>()>& work);
    [[nodiscard]] Result<> join();
    [[nodiscard]] Result<> workAlone();
    /// Returns whether entries are left to send.
    [[nodiscard]] Result<bool> takeTurn();

    Desk& m_desk;
    std::unique_ptr<sql::Database> m_team;
    QString m_name;
    /// The journal's last entry as of the exchange.
    qint64 m_lastEntry = 0;
    std::atomic<bool> m_alone = false;
    /// The index's revision when the holds were last placed.
    qint64 m_placedAtRevision = -1;
};

} // namespace redrive::desk
