#include "tests/crash/campaign/Work.h"
#include "tests/support/core/Suite.h"
#include "tests/support/engine/TestEngine.h"

namespace redrive::test {

class AuditTest : public QObject {
    Q_OBJECT

    /// "doubled money"
    static QString kindsOfBreach(Bank& bank) {
        QStringList kinds;
        for (const QString& breach : breachesIn(bank.evidence()))
            kinds << breach.section(':', 0, 0);
        return kinds.join(' ');
    }

    static Reply deposit(Bank& bank, Payment payment, const QString& key, int daysAhead = 0) {
        return bank.engine().admin().send("POST", "/savingsaccounts/1/transactions?command=deposit",
                                          transactionBody(bank.today().addDays(daysAhead), QString::number(payment)),
                                          key);
    }

    static void promise(Bank& bank, Payment payment) {
        bank.noteAcknowledged(payment);
        bank.notePaidIn(payment);
    }

private slots:
    void aLostOrDoubledPaymentIsFound() {
        Bank bank({}, false);
        promise(bank, 7);
        QCOMPARE(kindsOfBreach(bank), "lost money");
        QCOMPARE(deposit(bank, 7, "a").status, 200);
        QVERIFY(deposit(bank, 7, "a").replayed);
        QCOMPARE(kindsOfBreach(bank), "");
        QCOMPARE(deposit(bank, 7, "b").status, 200);
        QCOMPARE(kindsOfBreach(bank), "doubled money");
    }

    void aRepeatUnderAnotherKeyIsFound() {
        Bank bank({}, false);
        promise(bank, 7);
        const Caller toPartner{QUrl(bank.partner().url())};
        for (const char* key : {"a", "a"})
            QCOMPARE(toPartner.send("POST", "/", R"({"amount":7})", key).status, 200);
        QCOMPARE(kindsOfBreach(bank), "");
        QCOMPARE(toPartner.send("POST", "/", R"({"amount":7})", "b").status, 200);
        QCOMPARE(kindsOfBreach(bank), "doubled key money");
    }

    void aNeedlessOrMissingCaseIsFound() {
        Bank bank({}, false);
        QCOMPARE(deposit(bank, 7, "a", 1).status, 400);
        QCOMPARE(kindsOfBreach(bank), "operator");
        bank.expectCases("commands", 1);
        QCOMPARE(kindsOfBreach(bank), "");
        bank.expectCases("transactions", 1);
        QCOMPARE(kindsOfBreach(bank), "operator");
    }
};

REDRIVE_SUITE(AuditTest)

} // namespace redrive::test

#include "AuditTest.moc"
