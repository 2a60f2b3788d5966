#include "core/domain/Amount.h"
#include "core/domain/Json.h"
#include "core/domain/SharedText.h"
#include "core/domain/Time.h"
#include "tests/support/core/Suite.h"

using namespace redrive;
using namespace redrive::test;

class ValuesTest : public QObject {
    Q_OBJECT
private slots:
    void equalSharedTextsAreHeldOnce() {
        SharedText assigned;
        assigned = QString("Zoë");
        QVERIFY(assigned == SharedText("Zoë"));
        QCOMPARE(*assigned, "Zoë");
        QVERIFY(assigned != SharedText("zoë"));
        assigned = QString("");
        QVERIFY(assigned.isEmpty());
    }

    void aFineDurationHasTwoUnitsAtMost() {
        using namespace std::chrono_literals;
        QCOMPARE(fineDurationText(40s), "40 s");
        QCOMPARE(fineDurationText(150s), "2 min 30 s");
        QCOMPARE(fineDurationText(3h + 50min + 9s), "3 h 50 min");
        QCOMPARE(fineDurationText(3h + 9s), "3 h");
        QCOMPARE(fineDurationText(50h + 5min), "2 days 2 h");
    }

    void readsAmounts_data() {
        QTest::addColumn<QString>("json");
        QTest::addColumn<QString>("locale");
        QTest::addColumn<QString>("expected");
        QTest::newRow("whole") << "100" << "en" << "100.00";
        QTest::newRow("beyond a double") << "9999999999999.123456" << "en" << "9999999999999.123456";
        QTest::newRow("an exponent") << "1.5E3" << "en" << "1500.00";
        QTest::newRow("negative") << "-0.5" << "en" << "-0.50";
        QTest::newRow("a number ignores the locale") << "1.234" << "de" << "1.234";
        QTest::newRow("English text") << R"("1,234.50")" << "en" << "1234.50";
        QTest::newRow("German text") << R"("1.234,50")" << "de" << "1234.50";
        QTest::newRow("French text") << R"("1 234,5")" << "fr" << "1234.50";
        QTest::newRow("a decimal comma in English") << R"("10,50")" << "en" << "not an amount";
        QTest::newRow("too fine") << "0.0000001" << "en" << "six decimal places";
        QTest::newRow("too large") << "1e13" << "en" << "13 digits";
        QTest::newRow("words") << R"("ten")" << "en" << "not an amount";
    }
    void readsAmounts() {
        QFETCH(QString, json);
        QFETCH(QString, locale);
        QFETCH(QString, expected);
        const Result<Amount> amount = Amount::fromRequest(must(Json::parse(json.toUtf8())), locale);
        if (expected.contains(' '))
            QVERIFY_CONTAINS(errorOf(amount), expected);
        else
            QCOMPARE(must(amount).text(), expected);
    }

    void totalsOutgrowOneAmount() {
        const Amount most = must(Amount::parse("9999999999999.999999"));
        QCOMPARE(moneyText(most + most, "NGN"), "NGN 19,999,999,999,999.999998");
    }

    void readsDates_data() {
        QTest::addColumn<QString>("json");
        QTest::addColumn<QString>("pattern");
        QTest::addColumn<QString>("locale");
        QTest::addColumn<QDate>("expected");
        const QDate day(2027, 1, 2);
        QTest::newRow("ISO") << R"("2027-01-02")" << "yyyy-MM-dd" << "en" << day;
        QTest::newRow("a month name") << R"("02 January 2027")" << "dd MMMM yyyy" << "en" << day;
        QTest::newRow("no leading zero") << R"("2 january 2027")" << "dd MMMM yyyy" << "en" << day;
        QTest::newRow("French") << R"("02 janvier 2027")" << "dd MMMM yyyy" << "fr" << day;
        QTest::newRow("a short year") << R"("02/01/27")" << "dd/MM/yy" << "en" << day;
        QTest::newRow("with a time") << R"("2027-01-02 10:30:00")" << "yyyy-MM-dd HH:mm:ss" << "en" << day;
        QTest::newRow("an array") << "[2027,1,2]" << "" << "en" << day;
        QTest::newRow("30 February") << R"("2027-02-30")" << "yyyy-MM-dd" << "en" << QDate();
        QTest::newRow("another format") << R"("02/01/2027")" << "yyyy-MM-dd" << "en" << QDate();
        QTest::newRow("a pattern with no year") << R"("02 January")" << "dd MMMM" << "en" << QDate();
    }
    void readsDates() {
        QFETCH(QString, json);
        QFETCH(QString, pattern);
        QFETCH(QString, locale);
        QFETCH(QDate, expected);
        QCOMPARE(dateFromRequest(must(Json::parse(json.toUtf8())), pattern, locale).value_or(QDate()), expected);
    }
};

REDRIVE_SUITE(ValuesTest)
#include "ValuesTest.moc"
