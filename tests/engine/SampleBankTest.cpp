#include "core/engine/sample/SampleBank.h"

#include "core/engine/controls/BusinessDates.h"
#include "core/engine/store/Store.h"
#include "tests/support/engine/BothStores.h"

#include <QDir>

namespace redrive::test {

class SampleBankTest : public QObject {
    Q_OBJECT

private slots:
    void eightyThreeDueDatesAreUnpaid() {
        const QTemporaryDir folder;
        must(engine::makeSampleBank(folder.path(), {.commands = 500}));
        const auto database = must(engine::connectToStore({folder.path()}));
        QCOMPARE(database->integer("SELECT count(*) FROM instruction_cases WHERE paid = 0"), 83);
        QCOMPARE(database->integer("SELECT count(DISTINCT error_code) FROM instruction_history"), 4);
    }

    void endsWithALateBusinessDate() {
        const QTemporaryDir folder;
        const Clock clock = TestClock().clock();
        QList<int> progress;
        must(engine::makeSampleBank(folder.path(),
                                    {.progress = [&](int percent) { progress << percent; }, .clock = clock}));
        QVERIFY(std::ranges::is_sorted(progress) && progress.last() == 100);

        const auto database = must(engine::connectToStore({folder.path()}));
        const auto count = [&](const QString& rest) { return *database->integer("SELECT count(*) FROM " + rest); };
        QVERIFY(engine::storeInfo(*database).sample);
        QCOMPARE(engine::storeInfo(*database).zone.id(), "Africa/Lagos");
        QCOMPARE(engine::storedDate(*database, engine::BusinessDateType), TestClock::firstDay().addDays(-1));
        QCOMPARE(count("commands"), 30'000);
        QCOMPARE(count("rejections"), 300);
        QCOMPARE(count("flow_transactions WHERE flow = 'agent-deposits' AND phase = 20"), 1200);
        QVERIFY(database->integer("SELECT max(max(made_at), max(checked_at)) FROM commands") <= epochMs(clock()));
        const QString freed = "(SELECT 1 FROM commands WHERE entity_name = 'CLIENT' GROUP BY original_key "
                              "HAVING max(idempotency_key <> original_key) AND ";
        QCOMPARE(count(freed + "min(status) = 5)"), 4000);
        QVERIFY(count(freed + "min(status) = 5 AND count(*) = 3)") > 50);
        QVERIFY(count(freed + "min(status) = 1)") > 200);
        QVERIFY(std::abs(count("commands WHERE status = 2") - 200) < 25);
        for (const char* code : {"insufficient.account.balance", "duplicate.externalId", "account.is.not.active"})
            QVERIFY2(count(QString("commands WHERE instr(result, CAST('%1' AS BLOB))").arg(code)) > 20, code);
        QCOMPARE(count("(SELECT DISTINCT currency FROM commands WHERE currency IS NOT NULL)"), 2);
    }

    void hasTheSizeAskedForAtAnyTimeOfDay() {
        using namespace std::chrono_literals;
        TestClock clock;
        clock.advance(11h); // The tenant's midnight exactly.
        for (const qint64 commands : {100, 137, 1000}) {
            const QTemporaryDir folder;
            must(engine::makeSampleBank(folder.path(), {.commands = commands, .clock = clock.clock()}));
            const auto database = must(engine::connectToStore({folder.path()}));
            QCOMPARE(database->integer("SELECT count(*) FROM commands"), commands);
            QVERIFY(database->integer("SELECT max(made_at) FROM commands") <= epochMs(clock.clock()()));
            clock.advance(7h);
        }
    }

    void appearsWholeOrNotAtAllAndNeverReplacesAStore() {
        const QTemporaryDir folder;
        const auto interrupt = [&](int percent) {
            if (engine::hasStore(folder.path()) || percent > 50)
                throw sql::Failure(sql::Failure::Kind::Other, QString("Stopped past %1").arg(percent / 50 * 50));
        };
        QCOMPARE(errorOf(engine::makeSampleBank(folder.path(), {500, interrupt})), "Stopped past 50");
        QCOMPARE(QDir(folder.path()).entryList(QDir::AllEntries | QDir::NoDotAndDotDot), QStringList{"engine.lock"});
        must(engine::makeSampleBank(folder.path(), {100}));
        QVERIFY_CONTAINS(errorOf(engine::makeSampleBank(folder.path(), {100})), "already holds a store");
    }
};

REDRIVE_SUITE(SampleBankTest)

} // namespace redrive::test

#include "SampleBankTest.moc"
