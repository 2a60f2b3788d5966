#include "core/engine/team/Team.h"

#include "core/engine/store/Repeating.h"
#include "core/engine/team/Members.h"

namespace redrive::engine {

using namespace std::chrono_literals;

namespace {

/// Looking is also how this engine shows that it is alive.
constexpr Duration BetweenLooks = 200ms;
/// After the database, or this engine, has been away, the others get this long to show themselves.
constexpr Duration TimeToReturn = 2s;

/// Returns how many sessions it ended.
qint64 endStalledSessions(sql::Database& database) {
    return database
        .integer("WITH sessions AS MATERIALIZED (SELECT pid, max(state_change) OVER (PARTITION BY application_name) AS "
                 "heard FROM pg_stat_activity WHERE datname = current_database() AND usename = current_user AND "
                 "starts_with(application_name, ?)) SELECT count(pg_terminate_backend(pid)) FROM sessions "
                 "WHERE heard < now() - CAST(? AS INTEGER) * interval '1 millisecond'",
                 EngineSessionPrefix, Team::LongestSilence.count())
        .value_or(0);
}

} // namespace

Team::Team(StoreAddress address, Writer& writer) : m_address(std::move(address)), m_writer(writer) {
    if (!isOnServer(m_address))
        return;
    dismissAbsent();
    m_thread = std::jthread([this](const std::stop_token& stop) { watch(stop); });
}

Team::~Team() {
    if (!m_thread.joinable())
        return;
    m_writer.write(
        [](WriteScope& scope) {
            dismissEngine(scope, scope.engine());
            return Answer{};
        },
        [](const Answer&) {});
}

void Team::watch(const std::stop_token& stop) {
    constexpr auto Now = std::chrono::steady_clock::now;
    std::unique_ptr<sql::Database> database;
    auto lookedAt = Now();
    auto judgeFrom = Now() + TimeToReturn;
    const auto look = [&] {
        database->execute("SELECT 1");
        if (Now() >= judgeFrom && Now() - lookedAt < TimeToReturn)
            judge(*database);
    };
    for (; !stop.stop_requested(); rest(stop, BetweenLooks)) {
        if (!database)
            database = connectToStore(m_address).value_or(nullptr);
        if (database && !sql::guarded(look))
            database.reset();
        if (!database || Now() - lookedAt >= TimeToReturn)
            judgeFrom = Now() + TimeToReturn;
        lookedAt = Now();
    }
}

void Team::judge(sql::Database& database) {
    if (const qint64 ended = endStalledSessions(database); ended > 0)
        qWarning("Another engine has stalled. Ended its %lld sessions.", ended);
    if (!absentEngines(database).empty())
        dismissAbsent();
}

void Team::dismissAbsent() {
    if (m_dismissing->exchange(true))
        return;
    // Looked for again under the write turn, when none of them can be joining.
    m_writer.write(
        [](WriteScope& scope) {
            for (const qint64 engine : absentEngines(scope.database())) {
                qInfo("Taking over from engine %lld.", engine);
                dismissEngine(scope, engine);
            }
            return Answer{};
        },
        [dismissing = m_dismissing](const Answer&) { *dismissing = false; });
}

} // namespace redrive::engine
