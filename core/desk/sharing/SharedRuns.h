#pragma once

#include "core/desk/Runs.h"
#include "core/sql/Database.h"

namespace redrive::desk {

class Index;

/// One exchange of runs and their holds with the team, within this desk's turn. Whoever publishes a hold has first
/// seen all earlier ones, so no two desks hold one case.
class SharedRuns {
public:
    SharedRuns(sql::Database& team, QString desk) : m_team(team), m_desk(std::move(desk)) {}

    /// What this desk has seen so far.
    void recall(Index& index);
    void fetch();
    /// Takes in what was fetched, and then gathers what is left of this desk's own holds.
    void merge(Index& index);
    void publish();
    /// After the team's commit.
    void notePublished(Index& index) const;

private:
    using Row = std::vector<sql::Value>;
    struct OtherHolds {
        qint64 change = 0;
        QByteArray ids;
    };
    struct Request {
        RunId run = RunId::None;
        RunState state = RunState::Paused;
        QString user;
    };
    struct Own {
        RunId run = RunId::None;
        qint64 changes = 0;
        qint64 stints = 0;
        Row row;
        std::optional<QByteArray> holds;
    };

    void mergeHolds(Index& index);
    void gatherOwn(Index& index);

    sql::Database& m_team;
    QString m_desk;
    qint64 m_cursor = 0;
    QHash<RunId, qint64> m_knownHolds;
    std::vector<Row> m_others;
    QHash<RunId, OtherHolds> m_otherHolds;
    std::vector<Request> m_requests;
    std::vector<Own> m_own;
};

/// Marks the cases that other desks hold, and frees those that they no longer do.
void placeTeamHolds(Index& index);

} // namespace redrive::desk
