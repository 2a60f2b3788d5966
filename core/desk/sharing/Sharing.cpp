#include "core/desk/sharing/Sharing.h"

#include "core/client/connections/TeamDatabase.h"
#include "core/desk/Desk.h"
#include "core/desk/index/Index.h"
#include "core/desk/sharing/SharedJournal.h"
#include "core/desk/sharing/SharedRuns.h"
#include "core/domain/Text.h"
#include "core/sql/Transaction.h"

#include <QUuid>

namespace redrive::desk {

namespace {

constexpr auto TeamIdFact = "team.id";
constexpr auto DeskNameFact = "team.desk";
/// Empty once the desk has left.
constexpr auto TeamAddressFact = "team.address";

QString newName() {
    return QUuid::createUuid().toString(QUuid::Id128);
}

} // namespace

bool Sharing::isOn() const {
    return m_desk.options().connection.hasTeam();
}

Result<> Sharing::withTeam(const std::function<Result<>()>& work) {
    // A connection that died while idle gets a second chance.
    for (bool wasOpen = m_team != nullptr;; wasOpen = false) {
        const Result<> done = sql::guarded([&] { return (m_team ? Result<>() : join()).and_then(work); });
        if (done)
            return done;
        m_team.reset();
        if (done.error().code != ErrorCode::Storage)
            return done;
        if (!wasOpen)
            return fail(ErrorCode::Unavailable, Text::tr("Cannot share with the team. %1").arg(done.error().message));
    }
}

Result<> Sharing::join() {
    const client::Connection& connection = m_desk.options().connection;
    auto opened = client::openTeam(connection.teamUrl, m_desk.options().secrets.teamPassword);
    const Result<QString> storeId = m_desk.read([](Index& index) { return index.server().account.storeId; });
    if (!opened || !storeId)
        return fail(opened ? storeId.error() : opened.error());
    m_team = std::move(*opened);
    const QString server = *storeId + ", tenant " + connection.tenant;
    m_team->run("INSERT INTO team VALUES (1, ?, ?) ON CONFLICT DO NOTHING", newName(), server);
    sql::Rows row = m_team->select("SELECT id, server FROM team");
    const QByteArray id = row.next() ? row.bytes() : QByteArray();
    if (const QString theirs = row.text(); theirs != server)
        return fail(ErrorCode::InvalidInput,
                    Text::tr("That team works on %1, and this desk on %2. Every desk of a team "
                             "must reach the server at the same address.")
                        .arg(theirs, server));
    return m_desk.write([&](Index& index) -> Result<> {
        if (const QByteArray known = index.fact(TeamIdFact); !known.isEmpty() && known != id)
            return fail(ErrorCode::InvalidInput, Text::tr("This desk has the runs of another team. Give it a new state "
                                                          "folder with --state."));
        const QString address = connection.teamUrl.toString(QUrl::RemovePassword | QUrl::RemoveQuery);
        if (index.fact(TeamIdFact).isEmpty())
            index.setFact(DeskNameFact, newName().toLatin1());
        if (index.fact(TeamAddressFact).isEmpty())
            record(index, {.action = "join-team", .after = address});
        index.setFact(TeamIdFact, id);
        index.setFact(TeamAddressFact, address.toUtf8());
        m_name = QString::fromLatin1(index.fact(DeskNameFact));
        return {};
    });
}

Result<> Sharing::workAlone() {
    if (m_alone)
        return {};
    const Result<> allowed = m_desk.write([&](Index& index) -> Result<> {
        const QString address = QString::fromUtf8(index.fact(TeamAddressFact));
        if (address.isEmpty())
            return {};
        if (m_desk.options().connection.teamUrl.isEmpty())
            return fail(ErrorCode::InvalidInput,
                        Text::tr("This desk shares its work through %1. Name that as its team, "
                                 "or \"none\" to leave the team.")
                            .arg(address));
        record(index, {.action = "leave-team", .before = address});
        index.setFact(TeamAddressFact, {});
        index.database().run("DELETE FROM team_holds");
        placeTeamHolds(index);
        return {};
    });
    m_alone = allowed.has_value();
    return allowed;
}

Result<bool> Sharing::takeTurn() {
    sql::Transaction turn(*m_team);
    m_team->run("SELECT pg_advisory_xact_lock(hashtext('redrive team'))");
    m_lastEntry = m_team->integer("SELECT max(id) FROM journal").value_or(0);
    SharedRuns runs(*m_team, m_name);
    std::vector<JournalEntry> entries;
    return m_desk
        .read([&](Index& index) -> Result<> {
            runs.recall(index);
            if (index.fact(TakenEntriesFact).toLongLong() <= m_lastEntry)
                return {};
            return fail(ErrorCode::Conflict,
                        Text::tr("The team's journal is shorter than this desk has seen it, as "
                                 "after a restore. Give the desk a new state folder with --state."));
        })
        .and_then([&] {
            runs.fetch();
            return m_desk.write([&](Index& index) {
                runs.merge(index);
                entries = unsentEntries(index);
            });
        })
        .and_then([&] {
            runs.publish();
            sendEntries(*m_team, m_name, entries);
            turn.commit();
            return m_desk.write([&](Index& index) {
                runs.notePublished(index);
                if (!entries.empty())
                    index.setFact(SentEntriesFact, QByteArray::number(qint64(entries.back().id)));
                return entries.size() == EntriesAPage;
            });
        });
}

Result<> Sharing::exchange() {
    if (!isOn())
        return workAlone();
    return withTeam([&] {
        Result<bool> more = true;
        while (more == true)
            more = takeTurn();
        return more.transform([](bool) {});
    });
}

Result<> Sharing::catchUp() {
    if (!isOn())
        return {};
    const Result<qint64> taken = m_desk.write([&](Index& index) {
        if (std::exchange(m_placedAtRevision, index.revision()) != index.revision() &&
            index.database().integer("SELECT 1 FROM team_holds"))
            placeTeamHolds(index);
        return index.fact(TakenEntriesFact).toLongLong();
    });
    return taken.and_then([&](qint64 after) {
        return withTeam([&] {
            Result<> stored;
            while (stored && after < m_lastEntry) {
                const std::vector<TeamEntry> entries = fetchEntries(*m_team, after, m_lastEntry);
                if (entries.empty())
                    break;
                stored = m_desk.write([&](Index& index) { takeEntries(index, m_name, entries); });
                after = stored ? entries.back().place : after;
            }
            return stored;
        });
    });
}

Result<RunId> Sharing::nextRunNumber() {
    RunId number = RunId::None;
    const auto take = [&] {
        number = RunId(*m_team->integer("SELECT nextval('run_numbers')"));
        return Result<>();
    };
    return (isOn() ? withTeam(take) : workAlone()).transform([&] { return number; });
}

Result<> Sharing::askToStop(RunId run, RunState state, const QString& user) {
    if (!isOn())
        return fail(ErrorCode::Conflict, Text::tr("Run %1 is another desk's.").arg(qint64(run)));
    return withTeam([&] {
        m_team->run("UPDATE runs SET asked_state = ?, asked_by = ? WHERE id = ?", state, client::storableText(user),
                    run);
        return Result<>();
    });
}

} // namespace redrive::desk
