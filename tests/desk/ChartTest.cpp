#include "core/desk/statistics/Charts.h"
#include "core/desk/statistics/Overview.h"
#include "core/sql/Database.h"
#include "tests/support/core/Suite.h"
#include "tests/support/desk/Failures.h"
#include "tests/support/desk/TestDesk.h"

#include <QRandomGenerator>

using namespace redrive;
using namespace redrive::desk;
using namespace redrive::test;
using namespace std::chrono_literals;

class ChartTest : public QObject {
    Q_OBJECT

    static Share totalOf(const Chart& chart) {
        Share total;
        for (const Share share : chart.shares)
            total = {total.part + share.part, total.whole + share.whole};
        return total;
    }

private slots:
    void bucketsFollowTheClock_data() {
        QTest::addColumn<QString>("zone");
        QTest::addColumn<QString>("now");
        QTest::addColumn<QString>("range");
        QTest::addColumn<QString>("expected");
        QTest::newRow("hours start on a half-hour zone's hour")
            << "Asia/Kolkata" << "2026-06-01T10:10+05:30" << "2h 1h" << "09:00=60 10:00=60";
        QTest::newRow("an hour is skipped")
            << "Europe/Berlin" << "2026-03-29T03:30+02:00" << "3h 1h" << "29 Mar=60 01:00=60 03:00=60";
        QTest::newRow("an hour comes twice")
            << "Europe/Berlin" << "2026-10-25T03:30+01:00" << "3h 1h" << "02:00=60 02:00=60 03:00=60";
        QTest::newRow("a short day") << "Europe/Berlin" << "2026-03-30T12:00+02:00" << "2d 1d"
                                     << "29 Mar=1380 30 Mar=1440";
        QTest::newRow("a long day") << "Europe/Berlin" << "2026-10-26T12:00+01:00" << "2d 1d"
                                    << "25 Oct=1500 26 Oct=1440";
        QTest::newRow("a day with no midnight")
            << "America/Havana" << "2026-03-09T12:00-04:00" << "2d 1d" << "8 Mar=1380 9 Mar=1440";
        QTest::newRow("a day with two midnights")
            << "America/Havana" << "2026-11-02T12:00-05:00" << "2d 1d" << "1 Nov=1500 2 Nov=1440";
        QTest::newRow("clocks move half an hour")
            << "Australia/Lord_Howe" << "2026-10-04T03:10+11:00" << "2h 1h" << "01:00=60 02:30=30 03:00=60";
        QTest::newRow("a change that the zone's rule gives")
            << "Europe/Berlin" << "2040-03-26T12:00+02:00" << "2d 1d" << "25 Mar=1380 26 Mar=1440";
    }
    void bucketsFollowTheClock() {
        QFETCH(QString, zone);
        QFETCH(QString, now);
        QFETCH(QString, range);
        const Buckets buckets(must(Range::parse(range.section(' ', 0, 0), range.section(' ', 1))), *parseTime(now),
                              QTimeZone(zone.toUtf8()));
        QStringList found;
        for (int bucket = 0; bucket < buckets.size(); ++bucket) {
            found << buckets.label(bucket) + '=' +
                         QString::number((buckets.edge(bucket + 1) - buckets.edge(bucket)) / 1min);
            QCOMPARE(buckets.find(buckets.edge(bucket)), bucket);
            QCOMPARE(buckets.find(buckets.edge(bucket + 1) - 1ms), bucket);
        }
        QTEST(found.join(' '), "expected");
    }

    void badRangesAreRefused() {
        QVERIFY_CONTAINS(errorOf(Range::parse("91d")), "1h to 90d");
        for (const char* step : {"7m", "90s", "1m", "soon"})
            QVERIFY_CONTAINS(errorOf(Range::parse("30d", step)), "A step is");
    }

    void everyBarOpensExactlyItsCases() {
        std::atomic<Instant> now = *parseTime("2026-10-23T20:00Z");
        const Clock clock = [&] { return now.load(); };
        FailingBank bank({.clock = clock});
        bank.stop();
        bank.database()->run("UPDATE store SET time_zone = 'Europe/Berlin'");
        bank.start();
        const qint64 account = bank.openAccount(10);
        QRandomGenerator random(4);
        for (int step = 0; step < 240; ++step) {
            // Whole ten minutes put many attempts on the very edge of a bucket.
            now = now.load() + 10min * random.bounded(4);
            if (step == 150)
                bank.moveDate();
            bank.createClient(random.bounded(90));
            if (step % 12 == 0) {
                bank.withdraw(account, "50", {});
                bank.withdraw(account + 1, "5", {});
                bank.deposit(account, "1", {}, bank.tomorrow.addDays(9));
                bank.send("POST", "/clients", "{}");
                bank.send("POST", "/groups", "{}");
            }
        }
        const TestDesk desk(bank.baseUrl(), {.clock = clock});
        desk.run(desk.plan(desk.find(QString("cause:") + ShortFundsCode), Action::Dismiss));
        const qsizetype all = std::ssize(desk.find("state:any"));
        QCOMPARE(must(makeChart(*desk, ChartKind::Causes, Queue::Commands, Range::last(7 * 24h))).series.back().name,
                 "Other causes");

        for (const ChartKind kind : AllChartKinds) {
            for (const Duration span : {1h, 48h, 7 * 24h, 90 * 24h}) {
                const Chart chart = must(makeChart(*desk, kind, Queue::Commands, Range::last(span)));
                const auto opened = [&](const QString& filter) {
                    return std::ssize(must(findCases(*desk, chart.queue, must(Filter::parse(filter)))));
                };
                qsizetype counted = 0;
                for (int slot = 0; slot < chart.slotCount(); ++slot) {
                    for (int each = 0; each < std::ssize(chart.series); ++each)
                        QVERIFY2(opened(chart.filter(slot, each)) == chart.series[each].cases[slot],
                                 qPrintable(chart.filter(slot, each)));
                    QCOMPARE(opened(chart.filter(slot)), chart.total(slot));
                    counted += chart.total(slot);
                }
                QVERIFY(span == 1h || counted > 0);
                QVERIFY(span <= 48h || chart.timeTerm != "opened" || counted == all);
            }
        }
    }

    void ratesCountEveryAttemptOnce() {
        const FailingBank bank;
        bank.failClients(4);
        bank.failClients(1);
        const TestDesk desk(bank.baseUrl());
        QCOMPARE(desk.find().size(), 4);
        bank.moveDate();
        for (const int number : {1, 2, 3, 9})
            bank.createClient(number);
        QCOMPARE(desk.find().size(), 1);
        const Chart rate = must(makeChart(*desk, ChartKind::RetryRate, Queue::Commands, {}));
        QCOMPARE(totalOf(rate).part, 4);
        QCOMPARE(totalOf(rate).whole, bank.database()->integer("SELECT count(*) FROM commands"));
        QCOMPARE(rate.markers.at(0).title, "Business date moved to " + dateText(bank.tomorrow));
        QCOMPARE(totalOf(must(makeChart(*desk, ChartKind::RetrySuccess, Queue::Commands, {}))).text(), "75%");
        QCOMPARE(must(makeChart(*desk, ChartKind::Attempts, Queue::Commands, {})).series[0].cases,
                 (std::vector{0, 2, 1, 0, 0, 0}));
        QCOMPARE((Share{9999, 10000}.text()), "99.9%");
    }

    void theOverviewLeadsToItsCases() {
        const FailingBank bank;
        const qint64 account = bank.openAccount(10);
        bank.failClients(5);
        bank.withdraw(account, "70.25", "w-1");
        bank.moveDate();
        bank.requireChecker("DEPOSIT_SAVINGSACCOUNT");
        bank.deposit(account, "3");
        const TestDesk desk(bank.baseUrl());
        must(desk->sync());
        const Overview figures = must(overview(*desk, {}));
        QCOMPARE(figures.all.open, 7);
        QCOMPARE(moneyText(figures.heldUp), "USD 73.25");
        QStringList titles;
        for (const Need& need : figures.needs) {
            titles << need.title;
            QCOMPARE(desk.find(need.filter, need.queue).size(), need.cases);
        }
        QCOMPARE(titles, (QStringList{"1 command waiting for a decision", "5 commands ready to retry",
                                      "1 item ready to approve"}));
    }
};

REDRIVE_SUITE(ChartTest)
#include "ChartTest.moc"
