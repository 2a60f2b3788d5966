#pragma once

#include "tests/crash/campaign/Work.h"
#include "tests/support/core/OwnPostgres.h"

namespace redrive::test {

enum class Ground { Sqlite, SmallDisk, Postgres };
enum class Blow { KillEngine, KillDesk, LoseAnswers, EngineCannotWrite, DeskCannotWrite, FillDisk, CrashDatabase };

/// Deals faults to work that is under way, and audits the bank after each batch. The seed fixes the order of the
/// batches and how far each has got when it is hit; what each thread is doing just then is left to the machine.
class Campaign {
public:
    Campaign(Ground ground, quint32 seed);

    /// Goes through every pair of work and fault in a random order, and again until `faults` have found work under
    /// way. Returns the broken promises of the first batch that has any.
    [[nodiscard]] QStringList run(int faults);
    [[nodiscard]] int faultsDealt() const;
    /// "12 kill -9 of the engine, …"
    [[nodiscard]] QString summary() const;

private:
    struct Pair {
        WorkKind work;
        Blow blow;
    };

    [[nodiscard]] std::vector<Pair> shuffledPairs();
    void openBank();
    [[nodiscard]] QStringList play(Pair pair);
    void awaitMoment(Work& work, qint64 earlierCredits);
    /// Returns whether there was something to hit.
    [[nodiscard]] bool deal(Blow blow, Work& work);
    [[nodiscard]] bool hitDesk(Blow blow, Work& work);
    /// As likely below a tenth of the longest as above.
    void waitUpTo(Duration longest);

    Ground m_ground;
    QRandomGenerator m_order;
    /// Seeded afresh for each batch, so that the timing of one cannot change the later ones.
    QRandomGenerator m_random;
    std::optional<OwnPostgres> m_postgres;
    std::optional<Bank> m_bank;
    int m_batches = 0;
    /// How long a desk took to sync, when last timed.
    Duration m_syncTime{100};
    QMap<Blow, int> m_dealt;
};

} // namespace redrive::test
