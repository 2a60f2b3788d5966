#include "tests/crash/campaign/Campaign.h"
#include "tests/support/core/Suite.h"

namespace redrive::test {

/// REDRIVE_CRASH_FAULTS asks for at least that many faults in all, and REDRIVE_CRASH_SEED for another series.
class CampaignTest : public QObject {
    Q_OBJECT

    static void survive(Ground ground, int percentOfFaults) {
        const int seed = qEnvironmentVariableIntValue("REDRIVE_CRASH_SEED");
        const int faults = (qEnvironmentVariableIntValue("REDRIVE_CRASH_FAULTS") * percentOfFaults + 99) / 100;
        try {
            Campaign campaign(ground, seed);
            const QStringList breaches = campaign.run(std::max(faults, 1));
            qInfo("Seed %d: %s", seed, qUtf8Printable(campaign.summary()));
            for (const QString& breach : breaches)
                qInfo("%s", qUtf8Printable(breach));
            QVERIFY2(breaches.isEmpty(), qUtf8Printable(breaches.mid(0, 2).join(' ')));
        } catch (const std::exception& problem) { // Caught here, so that the processes are ended.
            QFAIL(problem.what());
        }
    }

private slots:
    void onSqlite() { survive(Ground::Sqlite, 65); }
    void onPostgres() { survive(Ground::Postgres, 25); }
    void onADiskThatFills() {
        if (!SmallDisk::prepare())
            QSKIP("This user may not mount a file system.");
        survive(Ground::SmallDisk, 10);
    }
};

REDRIVE_SUITE(CampaignTest)

} // namespace redrive::test

#include "CampaignTest.moc"
