#include "core/domain/Recoverability.h"
#include "tests/support/core/Suite.h"

using namespace redrive;

class RecoverabilityTest : public QObject {
    Q_OBJECT
private slots:
    void classifies_data() {
        QTest::addColumn<ApiError>("error");
        QTest::addColumn<QString>("setting");
        QTest::addColumn<bool>("recoverable");
        const ApiError both = ApiError::validation({{"a"}, {"b"}});
        QTest::newRow("by nature, with nothing listed") << ApiError{.recoverableByNature = true} << "" << true;
        QTest::newRow("every validation code listed") << both << " a , b,," << true;
        QTest::newRow("one validation code unlisted") << both << "a" << false;
        QTest::newRow("nothing listed") << both << "" << false;
        QTest::newRow("a validation failure with no entries") << ApiError::validation({}) << "a" << false;
        QTest::newRow("a listed business rule") << ApiError::domainRule({"a"}) << "a" << true;
        QTest::newRow("another letter case") << ApiError::domainRule({"a"}) << "A" << false;
        QTest::newRow("an unrelated error") << ApiError::notFound({"c"}) << "a,b" << false;
        QTest::newRow("a crash cannot be listed") << ApiError::plain(500, {"a"}) << "a" << false;
    }
    void classifies() {
        QFETCH(ApiError, error);
        QFETCH(QString, setting);
        QFETCH(bool, recoverable);
        QCOMPARE(isRecoverable(error, splitCodes(setting)), recoverable);
    }

    void anEnvelopeReadsBack() {
        const ApiError sent = ApiError::validation({{"a", "Too late.", "date", {"2027-01-02"}}});
        const ApiError read = ApiError::fromAnswer(400, sent.envelope());
        QCOMPARE(read.specificCodes(), QStringList{"a"});
        QCOMPARE(read.problems.at(0).parameter, "date");
        QCOMPARE(read.summary(), "Too late.");
    }

    void anAnswerWithNoEnvelopeKeepsItsWords() {
        QCOMPARE(ApiError::fromAnswer(500, R"({"Exception":"Out of memory"})").summary(), "Out of memory");
        QCOMPARE(ApiError::fromAnswer(502, "Bad\nGateway").summary(), "Bad Gateway");
    }
};

REDRIVE_SUITE(RecoverabilityTest)
#include "RecoverabilityTest.moc"
