#include "core/domain/Recurrence.h"

#include "core/domain/Time.h"
#include "tests/support/core/Suite.h"

namespace redrive::test {

class RecurrenceTest : public QObject {
    Q_OBJECT

private slots:
    void fallsOn_data() {
        using enum Recurrence::Unit;
        QTest::addColumn<Recurrence>("rule");
        QTest::addColumn<QString>("dates");
        const auto row = [](const char* name, const Recurrence& rule, const QString& dates) {
            QTest::newRow(name) << rule << dates;
        };
        row("every third day", {Days, 3, 0, 0, {2027, 2, 26}}, "2027-02-26 2027-03-01 2027-03-04 2027-03-07");
        row("every other week", {Weeks, 2, 0, 0, {2027, 12, 20}}, "2027-12-20 2028-01-03 2028-01-17 2028-01-31");
        row("the 31st comes back", {Months, 1, 31, 1, {2027, 1, 5}}, "2027-01-31 2027-02-28 2027-03-31 2027-04-30");
        row("the 30th in a leap year", {Months, 1, 30, 1, {2028, 1, 31}},
            "2028-02-29 2028-03-30 2028-04-30 2028-05-30");
        row("a short first month", {Months, 1, 31, 1, {2027, 4, 30}}, "2027-04-30 2027-05-31 2027-06-30 2027-07-31");
        row("quarters count from the first date", {Months, 3, 5, 1, {2027, 1, 6}},
            "2027-02-05 2027-05-05 2027-08-05 2027-11-05");
        row("29 February", {Years, 1, 29, 2, {2026, 3, 1}}, "2027-02-28 2028-02-29 2029-02-28 2030-02-28");
        row("every other year", {Years, 2, 15, 7, {2027, 1, 1}}, "2027-07-15 2029-07-15 2031-07-15 2033-07-15");
        row("the end is not included", {Days, 1, 0, 0, {2027, 1, 1}, {2027, 1, 3}}, "2027-01-01 2027-01-02");
    }

    void fallsOn() {
        QFETCH(Recurrence, rule);
        QFETCH(QString, dates);
        QStringList walked;
        for (QDate day(2026, 1, 1); day.year() < 2035 && walked.size() < 4; day = day.addDays(1)) {
            QCOMPARE(isoText(rule.firstFrom(day)), dates.section(' ', walked.size(), walked.size()));
            if (rule.fallsOn(day))
                walked << isoText(day);
        }
        QCOMPARE(walked.join(' '), dates);
    }
};

REDRIVE_SUITE(RecurrenceTest)

} // namespace redrive::test

#include "RecurrenceTest.moc"
