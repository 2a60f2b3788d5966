#include "core/desk/sharing/SharedRuns.h"

#include "core/client/connections/TeamDatabase.h"
#include "core/desk/index/Index.h"
#include "core/desk/runs/RunBook.h"
#include "core/sql/Packed.h"

namespace redrive::desk {

namespace {

constexpr auto RunCursorFact = "team.runs";

/// Both sides keep these columns alike, and in this order.
std::vector<sql::Value> readRunRow(sql::Rows& row) {
    return {row.integer(),
            row.integer(),
            client::storableText(row.text()),
            client::storableText(row.text()),
            client::storableText(row.text()),
            row.bytes(),
            row.integer(),
            client::storableText(row.text()),
            row.integer(),
            sql::bound(row.optionalInteger()),
            row.bytes()};
}

/// What is under way or waiting in a live run, and whatever has no known outcome.
QByteArray idsHeldBy(Index& index, RunId run) {
    QStringList ids;
    index.items().forEachUnfinished(run, [&](const StoredItem& item) {
        if (const Case& subject = index.cases()[item.ref]; subject.heldBy == run || item.outcome == Outcome::Unknown)
            ids << subject.id;
    });
    return pack(std::tie(ids));
}

} // namespace

void SharedRuns::recall(Index& index) {
    m_cursor = index.fact(RunCursorFact).toLongLong();
    for (sql::Rows row = index.database().select("SELECT run, change FROM team_holds"); row.next();) {
        const auto run = row.as<RunId>();
        m_knownHolds.insert(run, row.integer());
    }
}

void SharedRuns::fetch() {
    for (sql::Rows row = m_team.select("SELECT change_number, id, queue, title, user_name, reason, terms, state, "
                                       "stop_reason, started_at, ended_at, outcomes FROM runs "
                                       "WHERE change_number > ? AND desk <> ? ORDER BY change_number",
                                       m_cursor, m_desk);
         row.next();) {
        m_cursor = row.integer();
        m_others.push_back(readRunRow(row));
    }
    for (sql::Rows row = m_team.select("SELECT id, holds_change FROM runs WHERE desk <> ? AND length(holds) > 0 AND "
                                       "seen_at > now() - CAST(? AS BIGINT) * interval '1 millisecond'",
                                       m_desk, MayStillRunFor.count());
         row.next();) {
        const auto run = row.as<RunId>();
        OtherHolds& holds = m_otherHolds[run] = {row.integer()};
        if (m_knownHolds.value(run) == holds.change)
            continue;
        if (sql::Rows ids = m_team.select("SELECT holds FROM runs WHERE id = ?", run); ids.next())
            holds.ids = ids.bytes();
    }
    for (sql::Rows row =
             m_team.select("UPDATE runs SET asked_state = NULL FROM runs asked WHERE asked.id = runs.id AND "
                           "runs.desk = ? AND runs.asked_state IS NOT NULL "
                           "RETURNING runs.id, asked.asked_state, asked.asked_by",
                           m_desk);
         row.next();)
        m_requests.push_back({row.as<RunId>(), row.as<RunState>(), row.text()});
}

void SharedRuns::merge(Index& index) {
    for (const Row& row : m_others) {
        index.database().runBound(
            "INSERT OR REPLACE INTO runs (id, queue, title, user, reason, terms, state, stop_reason, "
            "started_at, ended_at, outcomes, live, elsewhere) VALUES (?,?,?,?,?,?,?,?,?,?,?, 0, 1)",
            row);
        index.touch();
    }
    index.setFact(RunCursorFact, QByteArray::number(m_cursor));
    mergeHolds(index);
    for (const Request& request : m_requests) {
        if (const std::optional<Run> run = index.run(request.run))
            RunBook(index, *run).stop(request.state, request.user);
    }
    gatherOwn(index);
}

void SharedRuns::mergeHolds(Index& index) {
    sql::Database& database = index.database();
    bool changed = false;
    for (const auto& [run, holds] : m_otherHolds.asKeyValueRange()) {
        if (m_knownHolds.value(run) != holds.change)
            changed |=
                database.run("INSERT OR REPLACE INTO team_holds VALUES (?, ?, ?)", run, holds.change, holds.ids) > 0;
    }
    for (const RunId run : m_knownHolds.keys()) {
        if (!m_otherHolds.contains(run))
            changed |= database.run("DELETE FROM team_holds WHERE run = ?", run) > 0;
    }
    if (changed)
        placeTeamHolds(index);
    if ((changed || !m_others.empty()) &&
        database.run("UPDATE runs SET state = ?, stop_reason = ? WHERE elsewhere = 1 AND state = ? AND id NOT IN "
                     "(SELECT run FROM team_holds)",
                     RunState::Interrupted, Text::tr("Its desk has stopped reporting."), RunState::Running) > 0)
        index.touch();
}

void SharedRuns::gatherOwn(Index& index) {
    index.items().flush();
    for (sql::Rows row =
             index.database().select("SELECT changes, stints, stints > shared_stints, id, queue, title, user, reason, "
                                     "terms, state, stop_reason, "
                                     "started_at, ended_at, outcomes FROM runs INDEXED BY unshared_runs "
                                     "WHERE elsewhere = 0 AND (live = 1 OR changes > shared_changes) AND id >= ?",
                                     FirstTeamRun);
         row.next();) {
        Own& own = m_own.emplace_back(Own{.changes = row.integer(), .stints = row.integer()});
        const bool newStint = row.boolean();
        own.row = readRunRow(row);
        own.run = RunId(std::get<qint64>(own.row.front()));
        if (newStint)
            own.holds = idsHeldBy(index, own.run);
    }
}

void SharedRuns::publish() {
    for (Own& own : m_own) {
        own.row.emplace_back(m_desk);
        m_team.runBound(
            "INSERT INTO runs (id, queue, title, user_name, reason, terms, state, stop_reason, started_at, ended_at, "
            "outcomes, desk, change_number, seen_at) VALUES (?,?,?,?,?,?,?,?,?,?,?,?, nextval('run_changes'), now()) "
            "ON CONFLICT (id) DO UPDATE SET (state, stop_reason, ended_at, outcomes, change_number, seen_at) = "
            "(excluded.state, excluded.stop_reason, excluded.ended_at, excluded.outcomes, excluded.change_number, "
            "now())",
            own.row);
        if (own.holds)
            m_team.run("UPDATE runs SET holds = ?, holds_change = change_number WHERE id = ?", *own.holds, own.run);
    }
}

void SharedRuns::notePublished(Index& index) const {
    for (const Own& own : m_own)
        index.database().run(
            "UPDATE runs SET shared_changes = ?, shared_stints = ? WHERE id = ? AND shared_changes < ?", own.changes,
            own.stints, own.run, own.changes);
}

void placeTeamHolds(Index& index) {
    CaseBook& cases = index.cases();
    QHash<CaseRef, RunId> held;
    for (sql::Rows row = index.database().select("SELECT run, queue, ids FROM team_holds JOIN runs ON id = run");
         row.next();) {
        const auto run = row.as<RunId>();
        const auto queue = row.as<Queue>();
        QStringList ids;
        sql::unpackStored(row.view(), std::tie(ids));
        for (const QString& id : std::as_const(ids)) {
            if (const Case* subject = cases.find(queue, id))
                held.insert(subject->ref, run);
        }
    }
    const std::vector<RunId> own = RunStore(index.database()).live();
    for (const Case& subject : cases.all()) {
        // Another desk's hold was published first, so it beats one of this desk's.
        const RunId holder =
            held.value(subject.ref, std::ranges::contains(own, subject.heldBy) ? subject.heldBy : RunId::None);
        if (holder != subject.heldBy)
            cases.mark(subject.ref, [&](Case& changed) { changed.heldBy = holder; });
    }
}

} // namespace redrive::desk
