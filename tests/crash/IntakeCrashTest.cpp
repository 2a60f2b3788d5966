#include "tests/support/core/Postgres.h"
#include "tests/support/engine/BothStores.h"
#include "tests/support/engine/EngineProcess.h"

#include <random>
#include <thread>

namespace redrive::test {

class IntakeCrashTest : public QObject {
    Q_OBJECT

    /// Each key that was sent, with its answer. The last of a round has none, since the engine died.
    using Sent = std::map<QString, Reply>;

private slots:
    void initTestCase_data() { onBothStores(); }

    void killingTheEngineLosesAndDoublesNothing() {
        constexpr int Kills = 4;
        // With no external id, only its key stops a request from making a second client.
        const QByteArray body = clientBody({2020, 1, 1});
        EngineProcess serve(onPostgres() ? newPostgresDatabase() : QUrl{});
        std::mt19937 random(7);
        std::array<Sent, 8> sent;
        for (int round = 0; round < Kills; ++round) {
            serve.start();
            std::atomic<int> answered = 0;
            std::vector<std::jthread> senders;
            senders.reserve(sent.size());
            for (Sent& own : sent)
                senders.emplace_back([&, caller = serve.admin(), sender = senders.size()] {
                    for (int status = 200; status == 200; ++answered) {
                        const QString key = QString("%1-%2").arg(sender).arg(own.size());
                        status = (own[key] = caller.send("POST", "/clients", body, key)).status;
                    }
                });
            const int killAt = 30 + int(random() % 100);
            const bool busy = QTest::qWaitFor([&] { return answered >= killAt; }, 60'000);
            serve.kill();
            QVERIFY(busy);
        }

        serve.start();
        QSet<qint64> clients;
        qsizetype keys = 0;
        for (const Sent& own : sent) {
            for (const auto& [key, before] : own) {
                const Reply now = serve.admin().send("POST", "/clients", body, key);
                QCOMPARE(now.status, 200);
                QVERIFY2(before.status == 0 || (now.replayed && now.body == before.body), qPrintable(key));
                clients.insert(*now.json()["clientId"].integer());
                ++keys;
            }
        }
        QCOMPARE(clients.size(), keys);
        for (const char* list : {"/clients?limit=1", "/audits?paged=true&limit=1"})
            QCOMPARE(serve.admin().send("GET", list).json()["totalFilteredRecords"].integer(), keys);
    }
};

REDRIVE_SUITE(IntakeCrashTest)

} // namespace redrive::test

#include "IntakeCrashTest.moc"
