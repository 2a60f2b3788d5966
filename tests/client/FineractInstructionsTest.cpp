#include "core/desk/instructions/JobPlan.h"
#include "tests/support/core/Suite.h"
#include "tests/support/desk/TestDesk.h"
#include "tests/support/fineract/StandInFineract.h"

using namespace redrive;
using namespace redrive::desk;
using namespace redrive::test;

/// On what real servers answered after two runs. The first paid Rent and Dues for 2 January. The second, for the 3rd,
/// found Dues short and rolled everything back.
class FineractInstructionsTest : public QObject {
    Q_OBJECT

    std::unique_ptr<StandInFineract> m_fineract;
    std::unique_ptr<TestDesk> m_desk;

    void setBusinessDate(const QByteArray& date) {
        m_fineract->answer("/businessdate", "[{\"type\":\"BUSINESS_DATE\",\"date\":\"" + date + "\"}]");
        must((*m_desk)->sync());
    }

private slots:
    void initTestCase_data() {
        QTest::addColumn<QString>("version");
        QTest::newRow("1.11") << "1.11";
        QTest::newRow("2026") << "2026";
    }

    void init() {
        QFETCH_GLOBAL(QString, version);
        m_fineract = std::make_unique<StandInFineract>(version == "1.11" ? StandInFineract::Version::V111
                                                                         : StandInFineract::Version::V2026);
        const Json answers = must(Json::parse(shapeFile("instructions-" + version + ".json")));
        for (const Json& answer : answers.children())
            m_fineract->answer(QString::fromUtf8(answer.name()), answer.raw().toByteArray());
        m_fineract->answer("/standinginstructions/2",
                           answers["/standinginstructions"]["pageItems"].children().at(1).raw().toByteArray());
        m_fineract->answer("/savingsaccounts/2", R"({"currency":{"code":"USD"},"summary":{"accountBalance":10}})");
        m_desk = std::make_unique<TestDesk>(m_fineract->connection().url);
        setBusinessDate("2027-01-03");
    }

    void cleanup() {
        m_desk.reset();
        m_fineract.reset();
    }

    void aRunThatWasRolledBackShowsItsErrorAndCannotBeRetried() {
        QStringList cases;
        for (const CaseRow& row : m_desk->rows({}, Queue::Instructions))
            cases << row.item.id + ": " + row.item.causeTitle;
        cases.sort(); // The paying order differs: later versions do not show priorities.
        QCOMPARE(cases,
                 QStringList({"2@2027-01-02: Short of funds", "run@2027-01-02: The run failed and paid nothing"}));
        QCOMPARE(m_desk->plan(m_desk->find({}, Queue::Instructions)).tally[Verdict::Blocked], 2);
        const JobActivity activity = must(jobActivity(**m_desk));
        QVERIFY_CONTAINS(activity.runs.at(0).error, "Insufficient account balance");
        QCOMPARE(moneyText(activity.runs.at(1).paidAmounts), "45.50");
    }

    void thePlanHoldsWhatIsDueAndUnpaid() {
        const Forecast plan = must(planJobRun(**m_desk));
        QCOMPARE(plan.summary(), "Due on 3 Jan 2027: 2 covered (KES 125.50), 1 short (USD 20.00).");
        QVERIFY_CONTAINS(plan.remarks.at(0), "fails the whole run");
    }

    void aDateThatFineractWouldPayAgainIsRefused() {
        const auto transfer = [](const QByteArray& date) -> QByteArray {
            return "{\"transferDescription\":\"Rent Standing instruction trasfer \",\"transferDate\":\"" + date + "\"}";
        };
        m_fineract->answer("/accounttransfers",
                           R"({"pageItems":[)" + transfer("2027-01-04") + ',' + transfer("2027-01-03") + "]}");
        QVERIFY_CONTAINS(errorOf(runInstructionJob(**m_desk, must(planJobRun(**m_desk)), "a test")), "a second time");
        QCOMPARE(m_fineract->takeRequests().filter("executeJob"), QStringList());
    }
};

REDRIVE_SUITE(FineractInstructionsTest)

#include "FineractInstructionsTest.moc"
