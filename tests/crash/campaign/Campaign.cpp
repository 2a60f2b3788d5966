#include "tests/crash/campaign/Campaign.h"

#include "tests/support/core/Postgres.h"
#include "tests/support/core/Suite.h"

#include <QElapsedTimer>
#include <QFileInfo>

#include <cmath>
#include <csignal>

namespace redrive::test {

using namespace std::chrono_literals;

namespace {

/// The audit reads all of a bank's history each time.
constexpr int BatchesABank = 30;

constexpr std::array WorkNames{"command intake", "a retry of commands", "a retry of transactions", "a file import",
                               "a flow",         "an instruction run"};
constexpr std::array BlowNames{"engine killed",     "desk killed", "answers lost",    "engine cannot write",
                               "desk cannot write", "disk full",   "database crashed"};

std::vector<Blow> blowsOn(Ground ground) {
    using enum Blow;
    if (ground == Ground::Sqlite)
        return {KillEngine, KillDesk, LoseAnswers, EngineCannotWrite, DeskCannotWrite};
    return ground == Ground::SmallDisk ? std::vector{FillDisk} : std::vector{KillEngine, CrashDatabase};
}

} // namespace

Campaign::Campaign(Ground ground, quint32 seed) : m_ground(ground), m_order(seed) {
    // The children inherit this, and so get an error from a write past their limit, as they would from a full disk.
    (void)std::signal(SIGXFSZ, SIG_IGN);
    if (ground == Ground::Postgres)
        m_postgres.emplace();
}

QStringList Campaign::run(int faults) {
    do {
        for (const Pair pair : shuffledPairs()) {
            if (m_batches++ % BatchesABank == 0)
                openBank();
            if (const QStringList breaches = play(pair); !breaches.isEmpty())
                return QStringList{QString("Batch %1, %2, %3:")
                                       .arg(m_batches)
                                       .arg(WorkNames.at(size_t(pair.work)), BlowNames.at(size_t(pair.blow)))} +
                       breaches;
        }
    } while (faultsDealt() < faults);
    return {};
}

std::vector<Campaign::Pair> Campaign::shuffledPairs() {
    std::vector<Pair> pairs;
    for (size_t work = 0; work < WorkNames.size(); ++work) {
        for (const Blow blow : blowsOn(m_ground)) {
            if (WorkKind(work) != WorkKind::FileImport || blow != Blow::LoseAnswers) // Nobody answers a file.
                pairs.push_back({WorkKind(work), blow});
        }
    }
    std::shuffle(pairs.begin(), pairs.end(), m_order);
    return pairs;
}

void Campaign::openBank() {
    m_bank.reset();
    m_bank.emplace(m_postgres ? newDatabaseOn(m_postgres->url()) : QUrl{}, m_ground == Ground::SmallDisk);
}

QStringList Campaign::play(Pair pair) {
    m_random.seed(m_order());
    Bank& bank = *m_bank;
    const bool losing = pair.blow == Blow::LoseAnswers;
    bank.useDesk(losing || m_random.bounded(2) == 0);
    if (losing)
        bank.deskLosses().begin(m_random(), pair.work == WorkKind::CommandRetry ? 20 : 2, 4);
    const qint64 earlierCredits = bank.credits();
    const std::unique_ptr<Work> work = Work::start(pair.work, bank, m_random);
    if (losing)
        bank.paymentLosses().begin(m_random(), 10, 30);

    // Some batches are hit again while they recover.
    for (int blows = losing ? 0 : 1 + m_random.bounded(3); blows > 0; --blows) {
        awaitMoment(*work, earlierCredits);
        const bool underWay = bank.credits() - earlierCredits < work->size();
        if (deal(pair.blow, *work) && underWay)
            ++m_dealt[pair.blow];
    }
    const bool rests = comesToHold([&] { return !work->runningDesk() && work->tend(); });
    if (bank.paymentLosses().end() + bank.deskLosses().end() > 0)
        ++m_dealt[pair.blow];
    QStringList breaches = work->complaint().split(QChar::LineFeed, Qt::SkipEmptyParts);
    if (!rests)
        breaches << "The work never came to rest. " + work->deskErrors();

    QElapsedTimer timer;
    timer.start();
    const Evidence evidence = bank.evidence();
    m_syncTime = Duration(timer.elapsed());
    breaches += breachesIn(evidence).mid(0, 10);
    if (!breaches.isEmpty())
        breaches << "The engine's log ends:" << bank.engine().log().right(1500);
    return breaches;
}

void Campaign::awaitMoment(Work& work, qint64 earlierCredits) {
    const auto arrived = [&] { return m_bank->credits() - earlierCredits; };
    const qint64 left = work.size() - arrived();
    if (left <= 0)
        return;
    // By time, a fault finds a start, a plan or a recovery; by count, it finds the payments flowing.
    const bool byTime = m_random.bounded(3) == 0;
    const qint64 mark = work.size() - left + 1 + (byTime ? 0 : m_random.bounded(left) * 3 / 4);
    const QDeadlineTimer latest(byTime ? m_syncTime * m_random.bounded(150) / 100 : Duration(2min));
    std::ignore = comesToHold([&] { return arrived() >= mark || latest.hasExpired() || work.tend(); });
    waitUpTo(2ms);
}

bool Campaign::deal(Blow blow, Work& work) {
    EngineProcess& engine = m_bank->engine();
    m_bank->disconnect();
    switch (blow) {
    case Blow::KillEngine:
        engine.kill();
        waitUpTo(100ms);
        m_bank->startEngine();
        return true;
    case Blow::EngineCannotWrite:
        // First a write is cut short, and then none gets through.
        limitFiles(engine.processId(),
                   QFileInfo(engine.dataFolder() + "/engine.db-wal").size() + m_random.bounded(64 << 10));
        waitUpTo(50ms);
        limitFiles(engine.processId(), 0);
        waitUpTo(500ms);
        limitFiles(engine.processId(), std::nullopt);
        return true;
    case Blow::FillDisk:
        m_bank->smallDisk()->fill(m_random.bounded(64 << 10));
        letPass(50ms);
        waitUpTo(500ms);
        m_bank->smallDisk()->clear();
        return true;
    case Blow::CrashDatabase:
        m_postgres->crash();
        waitUpTo(300ms);
        m_postgres->start();
        // Each of the engine's connections learns of the crash when it is next used.
        return comesToHold([&] { return engine.admin().send("GET", "/clients?limit=1").status == 200; });
    default:
        return hitDesk(blow, work);
    }
}

bool Campaign::hitDesk(Blow blow, Work& work) {
    // Where the work needs no desk, one is hit while it reads what is happening.
    if (!work.runningDesk()) {
        work.startDesk({"status"});
        letPass(m_syncTime * m_random.bounded(30, 90) / 100);
    }
    QProcess* desk = work.runningDesk();
    if (!desk)
        return false;
    if (blow == Blow::KillDesk) {
        desk->kill();
        return desk->waitForFinished() && desk->exitStatus() == QProcess::CrashExit;
    }
    limitFiles(desk->processId(), 0);
    letPass(20ms);
    waitUpTo(300ms);
    limitFiles(desk->processId(), std::nullopt);
    return true;
}

void Campaign::waitUpTo(Duration longest) {
    letPass(std::chrono::ceil<std::chrono::microseconds>(longest * std::pow(100, -m_random.generateDouble())));
}

int Campaign::faultsDealt() const {
    return std::accumulate(m_dealt.begin(), m_dealt.end(), 0);
}

QString Campaign::summary() const {
    QStringList parts;
    for (const auto& [blow, count] : m_dealt.asKeyValueRange())
        parts << QString("%1 %2").arg(BlowNames.at(size_t(blow))).arg(count);
    return QString("%1 faults in %2 batches: %3").arg(faultsDealt()).arg(m_batches).arg(parts.join(", "));
}

} // namespace redrive::test
